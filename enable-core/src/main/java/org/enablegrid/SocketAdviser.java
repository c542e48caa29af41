package org.enablegrid;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.model.Abilities;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Direction;
import org.jspecify.annotations.Nullable;

/** Advice for the sockets of another program, which never fails them. Thread-safe. */
final class SocketAdviser {
  static final Duration DEFAULT_WAIT = Duration.ofSeconds(10);

  private static final Abilities ONE_SOCKET = Abilities.of(1, Abilities.Buffers.LOCAL);
  private static final Duration MAX_WAIT = Duration.ofMinutes(10);
  private static final Duration MAX_HANDSHAKE = Duration.ofSeconds(1);
  private static final long ASK_AGAIN_NANOS = TimeUnit.MINUTES.toNanos(5);
  private static final int MAX_HOSTS = 1024;

  /** What to set on one socket. A buffer of 0 is left to autotuning. */
  record Settings(int receiveBufferBytes, int sendBufferBytes, @Nullable String congestion) {
    static final Settings NONE = new Settings(0, 0, null);
  }

  private record Question(long askedNanos, CompletableFuture<@Nullable Advice> answer) {}

  private final Enable enable;
  private final Duration wait;
  private final Map<InetAddress, Question> questions = new LinkedHashMap<>();

  SocketAdviser(Enable enable, Duration wait) {
    if (wait.isNegative() || wait.compareTo(MAX_WAIT) > 0) {
      throw new IllegalArgumentException("the wait must be from zero to ten minutes, not " + wait);
    }
    this.enable = enable;
    this.wait = wait;
  }

  /**
   * The settings for a connection that is about to be made. A host is asked about once in five
   * minutes, so one that cannot be measured does not hold up every connection.
   *
   * @param timeoutMillis the connection's own, of which advice takes at most half; 0 for none
   */
  CompletableFuture<Settings> beforeConnect(InetAddress remote, long timeoutMillis) {
    long waitMillis =
        timeoutMillis > 0 ? Math.min(wait.toMillis(), timeoutMillis / 2) : wait.toMillis();
    return ask(remote)
        .copy()
        .completeOnTimeout(null, waitMillis, TimeUnit.MILLISECONDS)
        .thenApply(answer -> settings(remote, answer));
  }

  /** The settings from what is already known. Whoever connects to a server is never probed. */
  Settings known(InetAddress local, InetAddress remote) {
    return settings(new PathKey(local, remote, Direction.RECEIVE), null);
  }

  /**
   * Starts to meter a connection.
   *
   * @param sendBufferBytes as requested, or 0
   */
  ConnectionMeter meter(
      InetAddress local, InetAddress remote, int sendBufferBytes, @Nullable Duration handshake) {
    // A longer one has lost a packet, and is no round trip.
    boolean clean = handshake != null && handshake.compareTo(MAX_HANDSHAKE) < 0;
    long unsentBytes = sendBufferBytes > 0 ? 2L * sendBufferBytes : enable.kernel().autoSendBytes();
    return new ConnectionMeter(
        enable::report, local, remote, clean ? handshake : null, unsentBytes, System::nanoTime);
  }

  private synchronized CompletableFuture<@Nullable Advice> ask(InetAddress remote) {
    Question latest = questions.remove(remote);
    if (latest == null || System.nanoTime() - latest.askedNanos() > ASK_AGAIN_NANOS) {
      latest = new Question(System.nanoTime(), inBackground(remote));
    }
    questions.put(remote, latest);
    if (questions.size() > MAX_HOSTS) {
      questions.remove(questions.keySet().iterator().next());
    }
    return latest.answer();
  }

  private CompletableFuture<@Nullable Advice> inBackground(InetAddress remote) {
    AdviceRequest request =
        AdviceRequest.to(remote.getHostAddress())
            .withAbilities(ONE_SOCKET)
            .withDeadline(wait.compareTo(DEFAULT_WAIT) > 0 ? wait : DEFAULT_WAIT);
    try {
      return CompletableFuture.<@Nullable Advice>supplyAsync(
              () -> enable.advise(request), enable.executor())
          .exceptionally(closed -> null);
    } catch (IllegalStateException | RejectedExecutionException closed) {
      return CompletableFuture.completedFuture(null);
    }
  }

  private Settings settings(InetAddress remote, @Nullable Advice answer) {
    try {
      return settings(
          new PathKey(Addresses.localToward(remote), remote, Direction.RECEIVE), answer);
    } catch (IOException noRoute) {
      return Settings.NONE;
    }
  }

  /** A server's override is in the answer alone; connections since are in the cache alone. */
  private Settings settings(PathKey inward, @Nullable Advice answer) {
    Advice receiving =
        answer != null && answer.bufferBytes() > 0 ? answer : enable.recall(inward, ONE_SOCKET);
    Advice sending = enable.recall(inward.reversed(), ONE_SOCKET);
    return new Settings(
        receiving.bufferBytes(), sending.bufferBytes(), sending.congestionControl().orElse(null));
  }
}
