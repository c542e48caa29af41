package org.enablegrid.internal.probe;

import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.enablegrid.internal.util.Units;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.Probe;

/**
 * Finds where the bottleneck is, in the role of the paper's pchar. Every hop beyond the narrowest
 * link delays a large ping as much as the host does, so a bisection of the route finds the first.
 */
public final class HopsProbe implements Probe {
  private static final String NAME = "hops";

  /** A hop with this share of the host's delay lies beyond the same link. */
  private static final double SAME_DELAY = 0.75;

  /** Finds the route to a target. */
  interface Tracer {
    List<InetAddress> trace(Target target) throws IOException, InterruptedException;
  }

  private final Function<Target, Pinger> pingers;
  private final Tracer tracer;

  public HopsProbe() {
    this(SystemPing::new, TracerouteProbe::trace);
  }

  HopsProbe(Function<Target, Pinger> pingers, Tracer tracer) {
    this.pingers = pingers;
    this.tracer = tracer;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Measurement run(Target target) throws IOException, InterruptedException {
    EchoGauge gauge = new EchoGauge(pingers.apply(target), target.rtt());
    EchoGauge.Delay whole = gauge.measure(target.remote());
    List<InetAddress> route = new ArrayList<>(tracer.trace(target));
    route.remove(target.remote());
    List<InetAddress> candidates = new ArrayList<>(route);
    route.add(target.remote());

    InetAddress router = target.remote();
    StringJoiner tested = new StringJoiner(", ");
    tested.add(
        target.remote().getHostAddress()
            + " at "
            + Units.describeRate((double) whole.bitsPerSecond()));
    while (!candidates.isEmpty()) {
      int middle = candidates.size() / 2;
      InetAddress hop = candidates.get(middle);
      EchoGauge.Delay delay = gauge.delay(hop, whole.packets());
      if (delay == null) {
        candidates.remove(middle);
        tested.add(hop.getHostAddress() + " silent");
      } else if (delay.millis() >= SAME_DELAY * whole.millis()) {
        router = hop;
        candidates.subList(middle, candidates.size()).clear();
        tested.add(
            hop.getHostAddress() + " at " + Units.describeRate((double) delay.bitsPerSecond()));
      } else {
        candidates.subList(0, middle + 1).clear();
        tested.add(hop.getHostAddress() + " faster");
      }
    }
    return Measurement.builder(NAME)
        .bottleneckBitsPerSecond(whole.bitsPerSecond())
        .route(route)
        .bottleneckRouter(router)
        .note(tested.toString())
        .build();
  }
}
