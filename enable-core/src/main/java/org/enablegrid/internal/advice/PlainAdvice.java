package org.enablegrid.internal.advice;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Outlook;
import org.enablegrid.model.Source;

/** The one implementation of {@link Advice}. */
public record PlainAdvice(
    Optional<Duration> rtt,
    OptionalLong bottleneckBitsPerSecond,
    OptionalLong throughputBitsPerSecond,
    OptionalDouble lossRate,
    OptionalLong windowBytes,
    int bufferBytes,
    int streams,
    Optional<String> congestionControl,
    Optional<Outlook> outlook,
    Source source,
    Duration age,
    String reason,
    Optional<String> aggregate)
    implements Advice {
  /** As far as Linux tunes a send buffer by itself, so that setting it loses nothing. */
  private static final int UNKNOWN_WINDOW_BYTES = 4 << 20;

  /** Returns the paper's answer: RTT x bottleneck, as an int that a socket accepts. */
  public static int bufferSize(Advice advice) {
    return (int) Math.min(Integer.MAX_VALUE, advice.windowBytes().orElse(UNKNOWN_WINDOW_BYTES));
  }
}
