package org.enablegrid.internal.probe;

import java.io.IOException;
import java.time.Duration;
import java.util.function.Function;
import org.enablegrid.internal.train.PeerBusyException;
import org.enablegrid.internal.train.PeerTest;
import org.enablegrid.internal.util.Futures;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.Probe;

/**
 * Finds the narrowest link's rate, in the role of the paper's pipechar: by packet trains with an
 * Enable server, and otherwise by large pings.
 */
public final class BottleneckProbe implements Probe {
  public static final String NAME = PeerTest.TRAINS;

  private static final int MAX_DIALS = 3;

  /** Trains take nine round trips and pings four, so beyond this a second try uses pings. */
  private static final Duration MAX_RTT_TO_REDIAL = Duration.ofMillis(100);

  private final Function<Target, Pinger> pingers;

  public BottleneckProbe() {
    this(SystemPing::new);
  }

  BottleneckProbe(Function<Target, Pinger> pingers) {
    this.pingers = pingers;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Measurement run(Target target) throws IOException, InterruptedException {
    if (target.port().isEmpty()) {
      return withPings(target, Measurement.builder(NAME).build());
    }
    Measurement trains = withTrains(target, target.direction());
    int dials = 1;
    while (dials < MAX_DIALS && PeerTest.isWorthRepeating(trains) && isNear(trains)) {
      trains = withTrains(target, target.direction());
      dials++;
    }
    if (dials < MAX_DIALS && PeerTest.isUnchecked(trains) && isNear(trains)) {
      return checked(target, trains);
    }
    Measurement result =
        trains.bottleneckBitsPerSecond().isPresent() ? trains : withPings(target, trains);
    if (result.bottleneckBitsPerSecond().isPresent()) {
      return result;
    }
    if (PeerTest.blamesSender(trains)) {
      Measurement back = withTrains(target, target.direction().reversed());
      return back.bottleneckBitsPerSecond().isEmpty()
          ? result
          : back.toBuilder()
              .note("packet trains the other way, taking both directions to be alike")
              .build();
    }
    return dials < MAX_DIALS && PeerTest.isWorthRepeating(trains)
        ? withTrains(target, target.direction())
        : result;
  }

  private static boolean isNear(Measurement trains) {
    return trains.rtt().orElse(Duration.ZERO).compareTo(MAX_RTT_TO_REDIAL) <= 0;
  }

  /** An unchecked rate may rest on one late train. Delay only adds, so the higher of two wins. */
  private static Measurement checked(Target target, Measurement first) throws InterruptedException {
    try {
      Measurement second = withTrains(target, target.direction());
      return second.bottleneckBitsPerSecond().orElse(0) > first.bottleneckBitsPerSecond().orElse(0)
          ? second
          : first;
    } catch (PeerBusyException e) {
      return first;
    }
  }

  private static Measurement withTrains(Target target, Direction direction)
      throws PeerBusyException, InterruptedException {
    try {
      return PathTarget.testWithPeer(target, direction, false);
    } catch (PeerBusyException e) {
      throw e;
    } catch (IOException e) {
      return Measurement.builder(NAME).note(Futures.describe(e)).build();
    }
  }

  /** Adds to what the trains found, which is at most an RTT and an excuse. */
  private Measurement withPings(Target target, Measurement trains) throws InterruptedException {
    try {
      EchoGauge.Delay delay =
          new EchoGauge(pingers.apply(target), trains.rtt().or(target::rtt))
              .measure(target.remote());
      return trains.toBuilder()
          .bottleneckBitsPerSecond(delay.bitsPerSecond())
          .note("large pings, taking both directions to be alike")
          .build();
    } catch (IOException e) {
      return trains.toBuilder()
          .note((trains.note().isEmpty() ? "" : trains.note() + ", and ") + Futures.describe(e))
          .build();
    }
  }
}
