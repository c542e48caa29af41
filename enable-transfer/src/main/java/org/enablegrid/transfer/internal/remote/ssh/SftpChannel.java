package org.enablegrid.transfer.internal.remote.ssh;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** One {@code ssh -s sftp}, with any number of requests under way. Thread-safe. */
final class SftpChannel {
  private static final int PROTOCOL_VERSION = 3;

  /** Four times what OpenSSH allows itself. */
  private static final int MAX_PACKET_BYTES = 1 << 20;

  private record Outgoing(SftpRequest request, int id) {}

  private final SshProcess process;
  private final Remote remote;
  private final DataInputStream in;
  private final DataOutputStream out;
  private final Set<String> extensions = new HashSet<>();
  private final ArrayDeque<Outgoing> unsent = new ArrayDeque<>();
  private final Map<Integer, CompletableFuture<SftpReply>> unanswered = new HashMap<>();
  private final CompletableFuture<TransferException> ended = new CompletableFuture<>();
  private @Nullable TransferException failure;
  private int lastId;

  private SftpChannel(SshProcess process, Remote remote) {
    this.process = process;
    this.remote = remote;
    this.in = new DataInputStream(process.input());
    this.out = new DataOutputStream(process.output());
  }

  /** Blocks until the server has answered. */
  static SftpChannel open(SshProcess process, Remote remote) throws TransferException {
    SftpChannel channel = new SftpChannel(process, remote);
    try {
      channel.greet();
    } catch (IOException | UncheckedIOException e) {
      throw channel.end(e);
    }
    SshProcess.inBackground(channel::sendAll);
    SshProcess.inBackground(channel::receiveAll);
    return channel;
  }

  /** These two packets have the version where others have an id. */
  private void greet() throws IOException {
    new SftpRequest(SftpRequest.INIT).writeTo(out, PROTOCOL_VERSION);
    out.flush();
    ByteBuffer packet = readPacket();
    if (packet.get() != SftpReply.VERSION || packet.getInt() != PROTOCOL_VERSION) {
      throw SftpReply.malformed(remote);
    }
    SftpReply offers = new SftpReply(SftpReply.VERSION, packet.slice(), remote);
    while (offers.hasMore()) {
      extensions.add(new String(offers.string(), US_ASCII));
      offers.data();
    }
  }

  private ByteBuffer readPacket() throws IOException {
    int length = in.readInt();
    if (length < 1 + Integer.BYTES || length > MAX_PACKET_BYTES) {
      throw SftpReply.malformed(remote);
    }
    byte[] packet = new byte[length];
    in.readFully(packet);
    return ByteBuffer.wrap(packet);
  }

  boolean offers(String extension) {
    return extensions.contains(extension);
  }

  /** Does not block. Requests go out in order. It fails only if the channel does. */
  synchronized CompletableFuture<SftpReply> call(SftpRequest request) {
    if (failure != null) {
      return CompletableFuture.failedFuture(failure);
    }
    CompletableFuture<SftpReply> reply = new CompletableFuture<>();
    unanswered.put(++lastId, reply);
    unsent.add(new Outgoing(request, lastId));
    notifyAll();
    return reply;
  }

  private TransferException sendAll() {
    try {
      while (true) {
        for (Outgoing next : awaitUnsent()) {
          next.request().writeTo(out, next.id());
        }
        out.flush();
      }
    } catch (IOException e) {
      return end(e);
    }
  }

  private synchronized List<Outgoing> awaitUnsent() throws TransferException {
    try {
      while (failure == null && unsent.isEmpty()) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    }
    if (failure != null) {
      throw failure;
    }
    List<Outgoing> batch = List.copyOf(unsent);
    unsent.clear();
    return batch;
  }

  private TransferException receiveAll() {
    try {
      while (true) {
        ByteBuffer packet = readPacket();
        int type = Byte.toUnsignedInt(packet.get());
        awaited(packet.getInt()).complete(new SftpReply(type, packet.slice(), remote));
      }
    } catch (IOException e) {
      return end(e);
    }
  }

  private synchronized CompletableFuture<SftpReply> awaited(int id) throws TransferException {
    CompletableFuture<SftpReply> reply = unanswered.remove(id);
    if (reply == null) {
      throw SftpReply.malformed(remote);
    }
    return reply;
  }

  private TransferException end(Exception cause) {
    // Anything else is a broken pipe, of which ssh can tell more.
    boolean explained = cause instanceof TransferException || cause instanceof UncheckedIOException;
    TransferException why = explained ? Failures.from(cause) : process.failure();
    fail(why);
    return why;
  }

  /** Ends ssh and every call, unless that has happened. */
  void fail(TransferException why) {
    List<CompletableFuture<SftpReply>> waiting;
    synchronized (this) {
      if (failure != null) {
        return;
      }
      failure = why;
      waiting = List.copyOf(unanswered.values());
      unanswered.clear();
      unsent.clear();
      notifyAll();
    }
    process.kill();
    ended.complete(why);
    waiting.forEach(reply -> reply.completeExceptionally(why));
  }

  CompletableFuture<TransferException> ended() {
    return ended;
  }
}
