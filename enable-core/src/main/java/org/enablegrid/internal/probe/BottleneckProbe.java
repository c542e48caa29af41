package org.enablegrid.internal.probe;

import java.io.IOException;
import java.util.function.Function;
import org.enablegrid.internal.train.PeerBusyException;
import org.enablegrid.internal.train.PeerTest;
import org.enablegrid.internal.util.Futures;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.Probe;

/**
 * Finds the narrowest link's rate, in the role of the paper's pipechar: by packet trains with an
 * Enable server, and otherwise by large pings.
 */
public final class BottleneckProbe implements Probe {
  public static final String NAME = PeerTest.TRAINS;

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
    Measurement.Builder result = Measurement.builder(NAME);
    String trouble = "";
    if (target.port().isPresent()) {
      try {
        Measurement trains = PathTarget.testWithPeer(target, false);
        if (trains.bottleneckBitsPerSecond().isPresent()) {
          return trains;
        }
        result = trains.toBuilder();
        trouble = trains.note() + ", and ";
      } catch (PeerBusyException e) {
        throw e;
      } catch (IOException e) {
        trouble = Futures.describe(e) + ", and ";
      }
    }
    try {
      EchoGauge.Delay delay =
          new EchoGauge(pingers.apply(target), target.rtt()).measure(target.remote());
      return result
          .bottleneckBitsPerSecond(delay.bitsPerSecond())
          .note("large pings, taking both directions to be alike")
          .build();
    } catch (IOException e) {
      return result.note(trouble + Futures.describe(e)).build();
    }
  }
}
