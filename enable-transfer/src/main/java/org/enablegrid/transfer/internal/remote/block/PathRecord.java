package org.enablegrid.transfer.internal.remote.block;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Observation;
import org.enablegrid.transfer.internal.tuning.FirstStreams;
import org.enablegrid.transfer.internal.wire.PathReport;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.internal.wire.Terms;
import org.jspecify.annotations.Nullable;

/** What one session learns of its path, for either end to remember. Lives on the loop. */
public final class PathRecord {
  /** Less than this never leaves slow start, and says nothing of the path's rate. */
  private static final long LEAST_BYTES = 1 << 20;

  /** Advice counts whole packets, of which TCP over IP in 1500 bytes leaves 1448 for payload. */
  private static final double LINK_BITS_PER_PAYLOAD_BYTE = 8 * 1500.0 / 1448;

  /** A longer gap in reading on demand is the reader's own. */
  private static final long PAUSE_NANOS = 250_000_000;

  private @Nullable PathReport report;
  private boolean onDemand;
  private long bytes;
  private long firstByteAtNanos;
  private long lastByteAtNanos;

  /** The terms of a session on a path of which this is known. */
  public static Terms advised(Terms terms, Advice advice) {
    long bytesPerSecond = payloadBytesPerSecond(advice.bottleneckBitsPerSecond().orElse(0));
    return terms.startingWith(
        FirstStreams.forPath(terms.rttMicros(), bytesPerSecond, advice.streams()), bytesPerSecond);
  }

  static long payloadBytesPerSecond(long linkBitsPerSecond) {
    return (long) (linkBitsPerSecond / LINK_BITS_PER_PAYLOAD_BYTE);
  }

  /** Returns whether the report differs from the last in what people are shown. */
  public boolean tuned(PathReport latest) {
    PathReport before = report;
    report = latest;
    return before == null
        || before.streams() != latest.streams()
        || !before.reason().equals(latest.reason());
  }

  public void tick(Session session, long nowNanos) {
    long total = session.receivedBytes() + session.sendQueue().sentBytes();
    if (bytes == 0) {
      firstByteAtNanos = nowNanos;
    }
    onDemand = session.isOnDemand();
    if (total > bytes) {
      if (onDemand && bytes > 0 && nowNanos - lastByteAtNanos > PAUSE_NANOS) {
        firstByteAtNanos += nowNanos - lastByteAtNanos;
      }
      lastByteAtNanos = nowNanos;
    }
    bytes = total;
  }

  public Optional<Observation> observation(
      InetAddress local, InetAddress remote, Direction direction) {
    PathReport last = report;
    if (last == null || bytes < LEAST_BYTES || lastByteAtNanos == firstByteAtNanos) {
      return Optional.empty();
    }
    // A reader that never filled the link shows only its own appetite.
    if (onDemand && last.bottleneckBytesPerSecond() == 0) {
      return Optional.empty();
    }
    Observation seen =
        Observation.of(
                local,
                remote,
                direction,
                bytes,
                Duration.ofNanos(lastByteAtNanos - firstByteAtNanos))
            .withRtt(Duration.ofNanos(1000L * Math.max(1, last.rttMicros())))
            .withStreams(Math.max(1, last.streams()))
            .withLossRate(last.lossPerMillion() / 1e6);
    long bottleneckBits = (long) (last.bottleneckBytesPerSecond() * LINK_BITS_PER_PAYLOAD_BYTE);
    return Optional.of(
        bottleneckBits > 0 ? seen.withBottleneckBitsPerSecond(bottleneckBits) : seen);
  }
}
