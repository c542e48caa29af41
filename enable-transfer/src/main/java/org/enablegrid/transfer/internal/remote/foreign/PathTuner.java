package org.enablegrid.transfer.internal.remote.foreign;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.enablegrid.internal.net.Connected;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.WindowPlan;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Observation;
import org.enablegrid.transfer.internal.trace.TcpEvents;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.internal.tuning.FirstStreams;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * Tunes an endpoint's data connections, says how many there should be, and tells the adviser what
 * they achieved. Lives on the loop, except where a method says otherwise.
 */
public final class PathTuner {
  private static final int SHORTEST_EPOCH_NANOS = 500_000_000;
  private static final int ROUND_TRIPS_PER_EPOCH = 8;
  private static final int EPOCHS_TO_REPAY_A_TRIAL = 4;
  private static final int FIRST_STREAMS = 2;
  private static final long LEAST_REPORTED_BYTES = 1 << 20;

  /** The least that a server's kernel is likely to grant a connection. */
  private static final int SMALL_WINDOW_BYTES = 32 << 10;

  private record Ends(InetAddress local, InetAddress remote) {}

  private final Remote remote;
  private final int fixedStreams;
  private final CompletableFuture<Integer> bufferBytes;
  private final AtomicLong movedBytes = new AtomicLong();
  private StreamSearch search = new StreamSearch(FIRST_STREAMS);
  private Runnable onChange = () -> {};
  private @Nullable Ends ends;
  private long rttNanos;
  private int admittedStreams = Integer.MAX_VALUE;
  private int firstStreams = FIRST_STREAMS;
  private volatile long firstByteAtNanos;
  private volatile long lastByteAtNanos;
  private volatile boolean heldBack;
  private boolean everHeldBack;
  private long epochStartNanos = System.nanoTime();
  private long epochStartBytes;

  public PathTuner(Remote remote) {
    TransferRequest request = remote.request();
    this.remote = remote;
    this.fixedStreams = request == null ? 0 : request.streams().orElse(0);
    this.bufferBytes = CompletableFuture.supplyAsync(this::chooseBuffer, remote.pool());
  }

  /** The server's kernel is unknown, so ours offers all that it can. */
  private int chooseBuffer() {
    TransferRequest request = remote.request();
    KernelLimits kernel = remote.kernel().get();
    boolean sending = remote.direction() == Direction.SEND;
    if (request != null && request.bufferBytes().isPresent()) {
      return (int)
          Math.min(
              request.bufferBytes().getAsInt(),
              sending ? kernel.maxSendRequestBytes() : kernel.maxReceiveRequestBytes());
    }
    return sending
        ? WindowPlan.bestSendRequestBytes(kernel)
        : WindowPlan.bestReceiveRequestBytes(kernel);
  }

  /** The buffer to request in the direction of the data; 0 leaves autotuning. From any thread. */
  public CompletableFuture<Integer> bufferBytes() {
    return bufferBytes;
  }

  /** As {@link Remote#connect}, with a tuned socket. From any thread. */
  public CompletableFuture<Connected> connect(HostPort host, ChannelHandler initializer) {
    return bufferBytes
        .thenCompose(
            bytes -> remote.connect(host, channel -> setBuffer(channel, bytes), initializer))
        .thenApply(
            connected -> {
              if (connected.channel().localAddress() instanceof InetSocketAddress local
                  && connected.channel().remoteAddress() instanceof InetSocketAddress peer) {
                connected(local.getAddress(), peer.getAddress(), connected.connectNanos());
              }
              Tracer tracer = remote.loop().tracer();
              if (tracer != null) {
                TcpEvents.follow(tracer, connected.channel(), remote.toString());
              }
              return connected;
            });
  }

  private void setBuffer(Channel channel, int bytes) {
    if (remote.direction() == Direction.SEND) {
      SocketTuner.setSendBuffer(channel, bytes);
    } else {
      SocketTuner.setReceiveBuffer(channel, bytes);
    }
  }

  /** For a connection that was made another way. The first names the path. From any thread. */
  public void connected(InetAddress local, InetAddress peer, long handshakeNanos) {
    remote.loop().execute(() -> learn(new Ends(local, peer), Math.max(1, handshakeNanos)));
  }

  private void learn(Ends path, long handshakeNanos) {
    if (ends != null) {
      rttNanos = path.equals(ends) ? Math.min(rttNanos, handshakeNanos) : rttNanos;
      return;
    }
    ends = path;
    rttNanos = handshakeNanos;
    startWith(0, 0, "chosen for the round trip");
    remote
        .pool()
        .run(
            remote.loop(),
            () -> remote.paths().known(path.local, path.remote, remote.direction()),
            known ->
                known.ifPresent(
                    advice ->
                        startWith(
                            advice.bottleneckBitsPerSecond().orElse(0) / Byte.SIZE,
                            advice.streams(),
                            "advised for this path")),
            unknown -> {});
  }

  private void startWith(long knownBytesPerSecond, int advisedStreams, String reason) {
    firstStreams =
        FirstStreams.forPath((int) (rttNanos / 1000), knownBytesPerSecond, advisedStreams);
    long limit = remote.request() == null ? 0 : remote.request().limitBytesPerSecond().orElse(0);
    if (limit > 0) {
      firstStreams = Math.min(firstStreams, streamsForRate(rttNanos, limit));
    }
    search = new StreamSearch(firstStreams);
    changed(reason);
  }

  /** So many carry a limited rate even with small windows: 5 MB/s over 80 ms takes 13. */
  public static int streamsForRate(long rttNanos, long bytesPerSecond) {
    return (int) (1 + bytesPerSecond * (rttNanos / 1e9) / SMALL_WINDOW_BYTES);
  }

  /** The task runs whenever {@link #streams} may have changed. */
  public void onChange(Runnable task) {
    onChange = task;
  }

  private void changed(String reason) {
    remote
        .onTuned()
        .accept(
            new ForeignTuning(
                streams(), bufferBytes.getNow(0), fixedStreams > 0 ? "as requested" : reason));
    onChange.run();
  }

  /** How many connections should carry data now. */
  public int streams() {
    return fixedStreams > 0 ? Math.min(fixedStreams, admittedStreams) : search.streams();
  }

  /** 0 before the first connection. */
  public long rttNanos() {
    return rttNanos;
  }

  /** Counts payload. From any thread. */
  public void moved(long bytes) {
    long nowNanos = System.nanoTime();
    if (movedBytes.getAndAdd(bytes) == 0) {
      firstByteAtNanos = nowNanos;
    }
    lastByteAtNanos = nowNanos;
  }

  /** The other end or a rate limit sets the pace, so the rate says nothing. From any thread. */
  public void heldBack() {
    heldBack = true;
  }

  /** The server turned a connection away while it served this many. */
  public void crowded(int servedStreams) {
    if (servedStreams < streams()) {
      admittedStreams = servedStreams;
      search.hold(servedStreams);
      changed("the server takes no more connections");
    }
  }

  /** After an outage, what looked like crowding was none. */
  public void restart() {
    admittedStreams = Integer.MAX_VALUE;
    search = new StreamSearch(firstStreams);
  }

  /**
   * To be called several times a second while there is work.
   *
   * @param waitingBytes what no connection has begun yet
   */
  public void tick(long waitingBytes) {
    long nowNanos = System.nanoTime();
    long elapsedNanos = nowNanos - epochStartNanos;
    if (elapsedNanos < Math.max(SHORTEST_EPOCH_NANOS, ROUND_TRIPS_PER_EPOCH * rttNanos)) {
      return;
    }
    long bytes = movedBytes.get() - epochStartBytes;
    int before = streams();
    if (!heldBack && waitingBytes > 0 && bytes > 0) {
      search.sample(bytes * 1e9 / elapsedNanos, waitingBytes > EPOCHS_TO_REPAY_A_TRIAL * bytes);
    }
    everHeldBack |= heldBack;
    heldBack = false;
    epochStartNanos = nowNanos;
    epochStartBytes += bytes;
    if (streams() != before) {
      changed(streams() > before ? "trying more streams" : "more streams gained nothing");
    }
  }

  /** Reports the path. Never fails. */
  public CompletableFuture<Void> close() {
    Ends path = ends;
    long bytes = movedBytes.get();
    if (path == null || bytes < LEAST_REPORTED_BYTES || everHeldBack) {
      return completedFuture(null);
    }
    Observation seen =
        Observation.of(
                path.local,
                path.remote,
                remote.direction(),
                bytes,
                Duration.ofNanos(Math.max(0, lastByteAtNanos - firstByteAtNanos)))
            .withRtt(Duration.ofNanos(rttNanos))
            .withStreams(streams());
    return CompletableFuture.runAsync(() -> remote.paths().report(seen), remote.pool())
        .exceptionally(lost -> null);
  }
}
