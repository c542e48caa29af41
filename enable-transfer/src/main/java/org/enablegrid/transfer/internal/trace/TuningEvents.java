package org.enablegrid.transfer.internal.trace;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.Tuning;

/** Puts a {@link Tuning} into an event, and takes its limit out again. */
public final class TuningEvents {
  private TuningEvents() {}

  public static Event decision(Tracer tracer, Tuning tuning) {
    return tracer
        .event(Kind.DECISION)
        .with(Field.STREAMS, tuning.streams())
        .with(Field.BUFFER_BYTES, tuning.bufferBytes())
        .with(Field.CONGESTION_CONTROL, tuning.congestionControl().orElse(""))
        .with(Field.LIMIT, tuning.limit().map(TuningEvents::key).orElse(""))
        .with(Field.REASON, tuning.reason());
  }

  /** Such as {@code receive-window}. */
  public static String key(Tuning.Limit limit) {
    return limit.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static Optional<Tuning.Limit> limitOf(Event decision) {
    return Stream.of(Tuning.Limit.values())
        .filter(limit -> key(limit).equalsIgnoreCase(decision.text(Field.LIMIT)))
        .findFirst();
  }
}
