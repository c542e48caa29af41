package org.enablegrid.transfer.internal.remote.gridftp;

import static java.util.Objects.requireNonNull;

import java.net.InetAddress;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.local.RateLimit;
import org.enablegrid.transfer.internal.remote.foreign.ForeignTuning;
import org.enablegrid.transfer.internal.remote.foreign.PathTuner;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;

/** What the files of one transfer share, and have learnt, of one server. Thread-safe. */
final class Server {

  final Remote remote;
  final Loop loop;
  final Sessions sessions;
  final PathTuner tuner;

  /** The files that are open for reading or writing, among which the streams are shared. */
  final AtomicInteger openFiles = new AtomicInteger();

  private final RateLimit rateLimit;
  private volatile boolean hasBlocks = true;
  private volatile boolean dialsUs = true;
  private volatile boolean dialledByServers = true;
  private volatile boolean widened;
  private volatile int streams = 1;
  private volatile String reason = "";

  Server(Remote given) {
    this.loop = given.loop();
    this.sessions = new Sessions(given, this::learn);
    String protection = "; " + protection(given, sessions.encrypts());
    this.remote =
        given.tunedBy(
            tuning ->
                given
                    .onTuned()
                    .accept(
                        new ForeignTuning(
                            tuning.streams(), tuning.bufferBytes(), tuning.reason() + protection)));
    this.tuner = new PathTuner(remote);
    this.rateLimit = new RateLimit(remote.pace().limitBytesPerSecond());
  }

  /** A copy between two URLs may be encrypted on one of its legs alone. */
  private static String protection(Remote remote, boolean encrypts) {
    TransferRequest request = remote.request();
    boolean clearElsewhere =
        request != null
            && Stream.concat(request.sources().stream(), request.destinations().stream())
                .flatMap(location -> location.server().stream())
                .anyMatch(other -> Set.of("ftp", "http", "dav").contains(other.getScheme()));
    if (!encrypts) {
      return "not encrypted";
    }
    return clearElsewhere ? "encrypted only with " + remote : "encrypted";
  }

  /** Returns how many sessions the path calls for. */
  private int learn(Session first) {
    InetAddress local = first.control.localAddress();
    InetAddress peer = first.control.serverAddress();
    tuner.connected(local, peer, first.rttNanos);
    hasBlocks = first.features.hasBlocks();
    dialsUs &= !local.isSiteLocalAddress() || peer.isSiteLocalAddress();
    TransferRequest request = remote.request();
    int usual = StreamPlan.streamsFor(first.rttNanos);
    if (request != null && request.streams().isPresent()) {
      choose(request.streams().getAsInt(), "as requested");
    } else if (isRateLimited()) {
      choose(
          Math.min(
              usual, PathTuner.streamsForRate(first.rttNanos, remote.pace().limitBytesPerSecond())),
          "enough for the rate limit");
    } else {
      int advised =
          request == null
              ? 0
              : remote
                  .paths()
                  .known(local, peer, remote.direction())
                  .map(Advice::streams)
                  .orElse(0);
      choose(
          Math.max(usual, advised),
          advised > usual ? "advised for this path" : "chosen for the round trip");
    }
    return streams;
  }

  private void choose(int count, String why) {
    streams = count;
    reason = why;
  }

  boolean isRateLimited() {
    return remote.pace().limitBytesPerSecond() > 0;
  }

  /** Whether a download may use extended block mode, as far as is known. */
  boolean sendsBlocks() {
    return hasBlocks && dialsUs;
  }

  void didNotDialUs() {
    dialsUs = false;
  }

  /** Whether this server can send straight to that one, as safely as each would to us. */
  boolean sendsStraightTo(Server destination) {
    TransferRequest request = remote.request();
    return request != null
        && !request.viaClient()
        && !isRateLimited()
        && hasBlocks
        && destination.hasBlocks
        && destination.dialledByServers
        && sessions.encrypts() == destination.sessions.encrypts();
  }

  void wasNotDialledByServer() {
    dialledByServers = false;
  }

  /** Blocks. The plan for a file that is about to move, which is also shown. */
  StreamPlan plan(long sizeBytes) {
    int bufferBytes = requestedBufferBytes().orElse(widened ? WindowGauge.WIDE_BUFFER_BYTES : 0);
    // A sender's large buffers would share a file out before any stream has shown its speed.
    int mostOwnBytes = remote.direction() == Direction.SEND ? bufferBytes : Integer.MAX_VALUE;
    StreamPlan whole =
        new StreamPlan(streams, bufferBytes, Math.min(mostOwnBytes, tuner.bufferBytes().join()));
    StreamPlan share = whole.forFile(sizeBytes, openFiles.get());
    show(
        Math.min(streams, share.streams() * Math.max(1, openFiles.get())),
        bufferBytes,
        widened ? "the windows were small" : reason);
    return share;
  }

  /**
   * The plan for a file that another server sends here. Their path is no longer than ours to both.
   */
  StreamPlan planBetween(long rttSumNanos, long sizeBytes) {
    TransferRequest request = requireNonNull(remote.request());
    int count = request.streams().orElse(StreamPlan.streamsFor(rttSumNanos));
    int bufferBytes = requestedBufferBytes().orElse(0);
    show(count, bufferBytes, "from server to server");
    return new StreamPlan(count, bufferBytes, 0).forFile(sizeBytes, openFiles.get());
  }

  void show(int count, int bufferBytes, String why) {
    loop.execute(() -> remote.onTuned().accept(new ForeignTuning(count, bufferBytes, why)));
  }

  private OptionalInt requestedBufferBytes() {
    return remote.request() == null ? OptionalInt.empty() : remote.request().bufferBytes();
  }

  /** Returns true, once, if the transfer should go on over new connections with larger buffers. */
  boolean widens(WindowGauge gauge, long movedBytes, long leftBytes) {
    boolean free = !widened && requestedBufferBytes().isEmpty() && !isRateLimited();
    if (free && gauge.isNarrow(System.nanoTime(), movedBytes, leftBytes)) {
      widened = true;
      return true;
    }
    return false;
  }

  /**
   * Blocks until the memory budget and the rate limit allow a block of this size, and charges it.
   */
  void admit(int bytes) throws TransferException {
    MemoryBudget memory = remote.pace().memory();
    long waitNanos;
    synchronized (rateLimit) {
      long nowNanos = System.nanoTime();
      rateLimit.spend(bytes, nowNanos);
      waitNanos = rateLimit.waitNanos(nowNanos);
    }
    try {
      TimeUnit.NANOSECONDS.sleep(waitNanos);
      if (!memory.hasRoom()) {
        CountDownLatch room = new CountDownLatch(1);
        memory.whenRoom(room::countDown);
        room.await();
      }
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    }
    memory.take(bytes);
  }

  /** Counts payload, for the adviser. A limited rate says nothing of the path. */
  void moved(long bytes) {
    if (!isRateLimited()) {
      tuner.moved(bytes);
    }
  }
}
