package org.enablegrid.transfer.internal.diagnosis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.model.Diagnosis;
import org.enablegrid.transfer.model.Finding.Host;
import org.enablegrid.transfer.model.Tuning.Limit;

/** Judges this host's settings for a path that is only described, whose far end is flawless. */
public record HostCheck(Duration rtt, long bytesPerSecond) {
  private static final Duration LONGEST_RTT = Duration.ofSeconds(10);
  private static final long MOST_BYTES_PER_SECOND = 1_250_000_000_000L;

  /**
   * @throws IllegalArgumentException if no path is like that
   */
  public HostCheck {
    if (rtt.isNegative() || rtt.isZero() || rtt.compareTo(LONGEST_RTT) > 0) {
      throw new IllegalArgumentException(
          "the round trip must be above 0 and at most 10 s; give its unit, as in 80ms");
    }
    if (bytesPerSecond <= 0 || bytesPerSecond > MOST_BYTES_PER_SECOND) {
      throw new IllegalArgumentException("the rate must be above 0 and at most 10 Tbit/s");
    }
  }

  /**
   * Judges these settings.
   *
   * @param links every interface that may face such a path
   */
  public Diagnosis of(HostFacts.Tcp tcp, List<HostFacts.Link> links) {
    List<Fault> faults = new ArrayList<>();
    for (TcpOption option : TcpOption.values()) {
      if (!option.isOffered(tcp)) {
        faults.add(option.offAt(Host.LOCAL));
      }
    }
    links.stream()
        .filter(HandshakeCheck::isSmall)
        .forEach(link -> faults.add(HandshakeCheck.smallMtu(Host.LOCAL, link, "")));
    if (Windows.ofReceiver(tcp) < Math.min(pathBytes(), largestWindowBytes())) {
      faults.add(Windows.receiveCap(Host.LOCAL, tcp, pathBytes()).in(Direction.RECEIVE));
    }
    if (Windows.ofSender(tcp) < Math.min(pathBytes(), largestWindowBytes())) {
      faults.add(Windows.sendCap(Host.LOCAL, tcp, pathBytes()).in(Direction.SEND));
    }
    long scaledBytes = tcp.windowScaling() ? Long.MAX_VALUE : Windows.UNSCALED_BYTES;
    return new Outcome(
        rtt,
        way(Math.min(scaledBytes, Windows.ofReceiver(tcp)), Limit.RECEIVE_WINDOW),
        scaledBytes < Windows.ofSender(tcp)
            ? way(scaledBytes, Limit.RECEIVE_WINDOW)
            : way(Windows.ofSender(tcp), Limit.SEND_BUFFER),
        List.copyOf(faults),
        List.of());
  }

  private Outcome.Way way(long windowBytes, Limit ifShort) {
    long now = rateWith(windowBytes);
    long mended = rateWith(largestWindowBytes());
    return new Outcome.Way(
        new Outcome.Tried(
            Spread.of(LongStream.of(now)),
            1,
            Optional.of(windowBytes < pathBytes() ? ifShort : Limit.LINK),
            ("the settings allow about " + Words.bytes(windowBytes) + " in flight")
                + (", and the path holds " + Words.bytes(pathBytes()))),
        Optional.empty(),
        Optional.empty(),
        mended > now ? OptionalLong.of(8 * mended) : OptionalLong.empty(),
        false);
  }

  /** That of the buffer which the fix asks for. */
  private long largestWindowBytes() {
    return Windows.bufferFor(pathBytes()) / 2;
  }

  private long rateWith(long windowBytes) {
    return (long) Math.min((double) bytesPerSecond, windowBytes * 1e9 / rtt.toNanos());
  }

  private long pathBytes() {
    return (long) (bytesPerSecond * (rtt.toNanos() / 1e9));
  }
}
