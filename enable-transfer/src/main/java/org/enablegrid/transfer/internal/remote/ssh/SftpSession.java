package org.enablegrid.transfer.internal.remote.ssh;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The channels to one host. Pieces of files go to whichever has room, and channels are added while
 * pieces wait. If one that is in use fails, all do. Thread-safe.
 */
final class SftpSession {
  /** Less than this is over before another ssh has logged in. */
  private static final long BYTES_WORTH_A_CHANNEL = 512 << 10;

  /** sshd starts to refuse at ten logins under way (MaxStartups). */
  private static final int MOST_LOGINS_AT_ONCE = 8;

  private static final long SPARE_BACKLOG_BYTES = 2 << 20;
  private static final Logger LOG = LoggerFactory.getLogger(SftpSession.class);

  private record Member(SftpChannel channel, SftpWindow window) {}

  private record Piece(
      int bytes,
      Function<SftpChannel, CompletableFuture<SftpReply>> send,
      CompletableFuture<SftpReply> reply) {}

  private final Remote remote;
  private final Ssh ssh;
  private final IntConsumer onChannels;
  private final List<Member> members = new ArrayList<>();
  private final ArrayDeque<Piece> waiting = new ArrayDeque<>();
  private @Nullable TransferException failure;
  private int wantedChannels = 1;
  private int logins;
  private boolean refused;
  private long askedBytes;
  private long backlogBytes;
  private int turn;

  /** The listener is told, on any thread, how many channels there are. */
  SftpSession(Remote remote, Ssh ssh, SftpChannel first, IntConsumer onChannels) {
    this.remote = remote;
    this.ssh = ssh;
    this.onChannels = onChannels;
    add(first);
  }

  synchronized void want(int channels) {
    wantedChannels = channels;
  }

  /** The channels in turn. */
  synchronized SftpChannel channel() {
    turn = (turn + 1) % members.size();
    return members.get(turn).channel();
  }

  CompletableFuture<SftpReply> call(SftpRequest request) {
    return channel().call(request);
  }

  /** Blocks. */
  SftpReply ask(SftpRequest request) throws TransferException {
    return Waiting.on(call(request));
  }

  /** What all channels together can have under way. */
  synchronized long windowBytes() {
    return members.stream().mapToLong(member -> member.window().sizeBytes()).sum();
  }

  /** Blocks while more is unanswered than keeps every channel busy. */
  synchronized void awaitRoom() throws TransferException {
    try {
      while (failure == null && backlogBytes > windowBytes() + SPARE_BACKLOG_BYTES) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    }
  }

  /**
   * Moves a piece of a file.
   *
   * @param only the channel to take at once, or null for the first that has room
   */
  CompletableFuture<SftpReply> move(
      int bytes,
      @Nullable SftpChannel only,
      Function<SftpChannel, CompletableFuture<SftpReply>> send) {
    CompletableFuture<SftpReply> reply =
        only == null ? new CompletableFuture<>() : send.apply(only);
    synchronized (this) {
      askedBytes += bytes;
      backlogBytes += bytes;
      if (only == null) {
        waiting.add(new Piece(bytes, send, reply));
      }
      grow();
    }
    reply.whenComplete((answer, thrown) -> moved(bytes));
    dispatch();
    return reply;
  }

  private synchronized void moved(int bytes) {
    backlogBytes -= bytes;
    notifyAll();
  }

  private void dispatch() {
    for (Runnable next = assign(); next != null; next = assign()) {
      next.run();
    }
  }

  /** The next piece's departure, which is to happen outside the lock. */
  private synchronized @Nullable Runnable assign() {
    TransferException why = failure;
    Member roomiest =
        Collections.max(members, Comparator.comparingLong(each -> each.window().freeBytes()));
    if (waiting.isEmpty() || (why == null && roomiest.window().freeBytes() <= 0)) {
      return null;
    }
    Piece piece = waiting.remove();
    if (why != null) {
      return () -> piece.reply().completeExceptionally(why);
    }
    roomiest.window().sent(piece.bytes());
    return () -> send(piece, roomiest);
  }

  private void send(Piece piece, Member member) {
    long startNanos = System.nanoTime();
    piece
        .send()
        .apply(member.channel())
        .whenComplete(
            (answer, thrown) -> {
              synchronized (this) {
                member.window().answered(piece.bytes(), System.nanoTime() - startNanos);
              }
              if (thrown == null) {
                piece.reply().complete(answer);
                dispatch();
              } else {
                piece.reply().completeExceptionally(thrown);
                // A file that cannot be opened fails its pieces at once, which must not nest.
                remote.loop().execute(this::dispatch);
              }
            });
  }

  /** One login shows whether others can do without a person, lest many failures get us banned. */
  private void grow() {
    while (failure == null
        && !refused
        && logins < (members.size() == 1 ? 1 : MOST_LOGINS_AT_ONCE)
        && members.size() + logins
            < Math.min(wantedChannels, 1 + askedBytes / (BYTES_WORTH_A_CHANNEL / 4))
        && askedBytes >= BYTES_WORTH_A_CHANNEL) {
      logins++;
      SshProcess.inBackground(() -> SftpChannel.open(ssh.startSftp(true), remote))
          .whenCompleteAsync(this::loginEnded, remote.loop());
    }
  }

  private void loginEnded(@Nullable SftpChannel channel, @Nullable Throwable thrown) {
    synchronized (this) {
      logins--;
      refused |= channel == null;
    }
    if (channel == null) {
      LOG.debug("{} takes no further SFTP connection", remote, thrown);
    } else {
      add(channel);
    }
  }

  private void add(SftpChannel channel) {
    TransferException why;
    int count;
    synchronized (this) {
      members.add(new Member(channel, new SftpWindow()));
      why = failure;
      count = members.size();
      notifyAll();
    }
    if (why != null) {
      channel.fail(why);
      return;
    }
    channel.ended().thenAccept(this::fail);
    onChannels.accept(count);
    dispatch();
  }

  synchronized boolean hasEnded() {
    return failure != null;
  }

  void fail(TransferException why) {
    List<Member> all;
    synchronized (this) {
      if (failure != null) {
        return;
      }
      failure = why;
      all = List.copyOf(members);
      notifyAll();
    }
    all.forEach(member -> member.channel().fail(why));
    dispatch();
  }
}
