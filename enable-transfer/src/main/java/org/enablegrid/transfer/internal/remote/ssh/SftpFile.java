package org.enablegrid.transfer.internal.remote.ssh;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** A file that is open on each channel that has carried a piece of it. Thread-safe. */
final class SftpFile {
  /** The most that every server must take in one packet. */
  static final int PIECE_BYTES = 32_768;

  final SftpSession session;
  final FilePath path;
  final SftpChannel home;
  private final int accessFlags;
  private final boolean spread;
  private final Map<SftpChannel, CompletableFuture<byte[]>> handles = new HashMap<>();
  private boolean closed;

  /** Unless it is {@code spread}, it keeps to one channel, and its requests keep their order. */
  SftpFile(SftpSession session, FilePath path, int accessFlags, boolean spread) {
    this.session = session;
    this.path = path;
    this.home = session.channel();
    this.accessFlags = accessFlags;
    this.spread = spread;
  }

  /** Opens it on its home channel. A file that this creates is private. */
  CompletableFuture<byte[]> open(int createFlags, FilePath shownAs) {
    return handle(home, createFlags, shownAs);
  }

  private synchronized CompletableFuture<byte[]> handle(
      SftpChannel channel, int createFlags, FilePath shownAs) {
    if (closed) {
      return CompletableFuture.failedFuture(
          new TransferException(TransferException.Code.CANCELLED, path + " is closed"));
    }
    return handles.computeIfAbsent(
        channel,
        any ->
            channel
                .call(
                    SftpRequest.about(SftpRequest.OPEN, path)
                        .int32(accessFlags | createFlags)
                        .int32(SftpRequest.HAS_MODE)
                        .int32(0600))
                .thenApply(
                    reply ->
                        reply
                            .expect(SftpReply.HANDLE, createFlags == 0 ? "open" : "create", shownAs)
                            .string()));
  }

  /** A closed handle's number goes to the next file, so nothing may follow its closing. */
  private synchronized CompletableFuture<SftpReply> callUnlessClosed(
      SftpChannel channel, SftpRequest request) {
    return closed
        ? CompletableFuture.failedFuture(
            new TransferException(TransferException.Code.CANCELLED, path + " is closed"))
        : channel.call(request);
  }

  private CompletableFuture<SftpReply> move(int bytes, Function<byte[], SftpRequest> request) {
    return session.move(
        bytes,
        spread ? null : home,
        channel ->
            handle(channel, 0, path)
                .thenCompose(handle -> callUnlessClosed(channel, request.apply(handle))));
  }

  /** Writes at most {@link #PIECE_BYTES}. */
  CompletableFuture<SftpReply> write(byte[] bytes, long offset) {
    return move(
        bytes.length,
        handle -> SftpRequest.on(SftpRequest.WRITE, handle).int64(offset).string(bytes));
  }

  /**
   * Reads at most {@link #PIECE_BYTES}. Only the file's end makes the result shorter than asked.
   */
  CompletableFuture<ByteBuffer> read(long offset, int length) {
    return move(
            length, handle -> SftpRequest.on(SftpRequest.READ, handle).int64(offset).int32(length))
        .thenCompose(
            reply -> {
              ByteBuffer head =
                  reply.isEnd()
                      ? ByteBuffer.allocate(0)
                      : reply.expect(SftpReply.DATA, "read", path).data();
              int got = head.remaining();
              if (got == 0 || got >= length) {
                return CompletableFuture.completedFuture(head.limit(Math.min(got, length)));
              }
              return read(offset + got, length - got)
                  .thenApply(tail -> ByteBuffer.allocate(length).put(head).put(tail).flip());
            });
  }

  /** The replies tell of write errors that a network file system has kept until now. */
  synchronized List<CompletableFuture<SftpReply>> close() {
    closed = true;
    List<CompletableFuture<SftpReply>> replies = new ArrayList<>();
    handles.forEach(
        (channel, opening) ->
            replies.add(
                opening.thenCompose(
                    handle -> channel.call(SftpRequest.on(SftpRequest.CLOSE, handle)))));
    handles.clear();
    return replies;
  }
}
