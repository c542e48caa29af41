package org.enablegrid.transfer.internal.remote.ssh;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.StagedFile;
import org.jspecify.annotations.Nullable;

/**
 * A file on its way to an SFTP server. A write returns before its answer, which a later call hears.
 */
final class SftpStagedFile implements StagedFile {
  private static final String FSYNC = "fsync@openssh.com";
  static final int CREATE_NEW = SftpRequest.OPEN_CREATE | SftpRequest.OPEN_EXCLUSIVE;

  private final SftpStorage storage;
  private final SftpSession session;
  private final FilePath path;
  private final SftpFile part;
  private final byte[] handle;
  private final SftpReader earlierBytes;
  private final long earlierSizeBytes;
  private final @Nullable FilePath journalPath;
  private final ArrayDeque<CompletableFuture<SftpReply>> unanswered = new ArrayDeque<>();
  private @Nullable SftpFile journal;
  private long sizeBytes;

  /**
   * Blocks.
   *
   * @param journalPath null for a small file
   * @param earlier what an earlier run left under the part's name
   */
  SftpStagedFile(
      SftpStorage storage,
      FilePath path,
      FilePath partPath,
      @Nullable FilePath journalPath,
      @Nullable FileInfo earlier)
      throws IOException {
    this.storage = storage;
    this.session = storage.session;
    this.path = path;
    this.journalPath = journalPath;
    this.earlierSizeBytes = earlier == null ? 0 : earlier.sizeBytes();
    this.sizeBytes = earlierSizeBytes;
    int access = SftpRequest.OPEN_WRITE | (earlier == null ? 0 : SftpRequest.OPEN_READ);
    this.part = new SftpFile(session, partPath, access, journalPath != null);
    this.handle = Waiting.on(part.open(earlier == null ? CREATE_NEW : 0, path));
    this.earlierBytes = new SftpReader(part, earlierSizeBytes);
  }

  /** Only what an earlier run left is ever read back. */
  @Override
  public int read(ByteBuffer into, long offset) throws IOException {
    return earlierBytes.read(into, offset);
  }

  @Override
  public long sizeBytes() {
    return sizeBytes;
  }

  @Override
  public void write(ByteBuffer from, long offset) throws IOException {
    sizeBytes = Math.max(sizeBytes, offset + from.remaining());
    for (long next = offset; from.hasRemaining(); next += SftpFile.PIECE_BYTES) {
      session.awaitRoom();
      byte[] piece = new byte[Math.min(SftpFile.PIECE_BYTES, from.remaining())];
      from.get(piece);
      unanswered.add(part.write(piece, next));
      while (!unanswered.isEmpty() && unanswered.element().isDone()) {
        checkWritten(unanswered.remove());
      }
    }
  }

  private void checkWritten(CompletableFuture<SftpReply> answer) throws TransferException {
    SftpReply reply = Waiting.on(answer);
    if (reply.isDenied()) {
      throw reply.failure("write", path);
    }
    if (!reply.isOk()) {
      throw new TransferException(
          TransferException.Code.NO_SPACE,
          "cannot write "
              + storage.remote.locate(path)
              + ": most likely its disk or quota is full; free some space, and repeat");
    }
  }

  private void awaitWrites() throws TransferException {
    while (!unanswered.isEmpty()) {
      checkWritten(unanswered.remove());
    }
  }

  /** A flush on the way would hold up a channel. The commit has one. */
  @Override
  public void flush() {}

  /** Only a hint, so its answers are not awaited. */
  @Override
  public void writeJournal(byte[] bytes) throws IOException {
    if (journalPath == null) {
      return;
    }
    if (journal == null) {
      int create = storage.findOwn(journalPath) == null ? CREATE_NEW : 0;
      journal = new SftpFile(session, journalPath, SftpRequest.OPEN_WRITE, false);
      journal.open(create, path);
    }
    byte[] open = Waiting.on(journal.open(0, path));
    for (int start = 0; start < bytes.length; start += SftpFile.PIECE_BYTES) {
      journal.write(
          Arrays.copyOfRange(bytes, start, Math.min(bytes.length, start + SftpFile.PIECE_BYTES)),
          start);
    }
    journal.home.call(
        SftpRequest.on(SftpRequest.FSETSTAT, open).int32(SftpRequest.HAS_SIZE).int64(bytes.length));
  }

  @Override
  public void commit(long finalBytes, Instant modified, int mode, boolean replace)
      throws IOException {
    SftpChannel home = part.home;
    if (journalPath != null) {
      awaitWrites(); // Those on other channels could otherwise come after the time is set.
    }
    if (sizeBytes != finalBytes) {
      unanswered.add(
          home.call(
              SftpRequest.on(SftpRequest.FSETSTAT, handle)
                  .int32(SftpRequest.HAS_SIZE)
                  .int64(finalBytes)));
    }
    home.call(SftpRequest.on(SftpRequest.FSETSTAT, handle).modeAndTime(mode, modified));
    if (home.offers(FSYNC)) {
      unanswered.add(home.call(SftpRequest.extension(FSYNC).string(handle)));
    }
    if (journalPath != null) {
      checkStillOurs(home);
    }
    unanswered.addAll(part.close());
    awaitWrites();
    storage.rename(part.path, path, replace);
    removeJournal();
  }

  /** Another run of this copy may have finished the part, and a third begun it anew. */
  private void checkStillOurs(SftpChannel home) throws TransferException {
    CompletableFuture<SftpReply> opened = home.call(SftpRequest.on(SftpRequest.FSTAT, handle));
    SftpReply named = Waiting.on(home.call(SftpRequest.about(SftpRequest.LSTAT, part.path)));
    SftpReply ours = Waiting.on(opened);
    if (named.isMissing()
        || (named.is(SftpReply.ATTRS)
            && ours.is(SftpReply.ATTRS)
            && !SftpTree.isSameVersion(named.attributes(path), ours.attributes(path)))) {
      throw new TransferException(
          TransferException.Code.BUSY,
          storage.remote.locate(path)
              + " is being written by another transfer; wait for that to end");
    }
  }

  private void removeJournal() throws TransferException {
    close();
    if (journalPath != null) {
      session.ask(SftpRequest.about(SftpRequest.REMOVE, journalPath));
    }
  }

  @Override
  public void abort() throws IOException {
    removeJournal();
    session.ask(SftpRequest.about(SftpRequest.REMOVE, part.path));
  }

  /** Waits, so that the journal's last state is not lost with the connection. */
  @Override
  public void close() {
    part.close();
    if (journal != null) {
      journal.close().forEach(reply -> reply.handle((answer, lost) -> true).join());
    }
  }
}
