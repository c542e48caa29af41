package org.enablegrid.transfer.internal.tuning;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A fluid model of streams over one bottleneck with a drop-tail queue, whose effects the sender
 * sees a round trip late. A model-based stream grows fast only while fresh; a loss-based one backs
 * off at each loss and regains little.
 */
final class SimulatedPath {
  private static final double STEP_SECONDS = 0.005;
  private static final int STEPS_PER_SAMPLE = 5;
  private static final int SEGMENT_BYTES = 1448;

  private static final class Flow {
    double rate;
    double startsAtSeconds;
    double backedOffAtSeconds = -1;
    double freshRounds = 12;
  }

  private record Feedback(double deliveredBytes, double lostBytes, double queueSeconds) {}

  final double rttSeconds;
  double linkRate;
  double queueSeconds = 0.05;
  double randomLoss;
  double sourceRate = Double.MAX_VALUE;
  double sinkRate = Double.MAX_VALUE;
  double hostBusy;
  boolean onDemand;
  long streamWindowBytes = 4 << 20;
  long knownBytesPerSecond;
  int allowedStreams = 64;
  int fixedStreams;
  List<String> congestionControls = List.of("cubic", "bbr");

  private final Random random;
  private final List<Flow> flows = new ArrayList<>();
  private final ArrayDeque<Feedback> returning = new ArrayDeque<>();
  private Controller controller;
  private Decision decision;
  private Feedback heard = new Feedback(0, 0, 0);
  private long steps;
  private double queuedBytes;
  private double sent;
  private double delivered;
  private double lost;
  private double starvedSeconds;
  private double busySeconds;
  private double limitedSeconds;
  private double sendRate;

  SimulatedPath(long seed, double rttMillis, double linkMbit) {
    this.random = new Random(seed);
    this.rttSeconds = rttMillis / 1000;
    this.linkRate = linkMbit * 125_000;
  }

  Controller controller() {
    return controller;
  }

  Decision decision() {
    return decision;
  }

  double retransmittedShare() {
    return lost / sent;
  }

  /** Runs on, and returns the share of the link that this stretch used. */
  double run(double seconds) {
    if (controller == null) {
      int rttMicros = (int) (rttSeconds * 1e6);
      int first = FirstStreams.forPath(rttMicros, knownBytesPerSecond, 0);
      controller =
          new Controller(
              new Conditions(
                  fixedStreams > 0 ? fixedStreams : first,
                  fixedStreams,
                  rttMicros,
                  streamWindowBytes,
                  congestionControls,
                  knownBytesPerSecond,
                  0,
                  4),
              new Crowd());
      apply(controller.decision());
    }
    double deliveredBefore = delivered;
    for (double end = now() + seconds; now() < end; steps++) {
      step();
      if (steps % STEPS_PER_SAMPLE == 0) {
        if (onDemand) {
          controller.sampleOnDemand(sample());
        } else {
          controller.sample(sample());
        }
        apply(controller.decision());
      }
    }
    return (delivered - deliveredBefore) / seconds / linkRate;
  }

  private double now() {
    return steps * STEP_SECONDS;
  }

  private boolean isBbr() {
    return decision.congestion().equals("bbr");
  }

  private void apply(Decision next) {
    boolean restart =
        decision != null && (next.fresh() != decision.fresh() || next.streams() < flows.size());
    decision = next;
    while (flows.size() < next.streams()) {
      Flow flow = new Flow();
      flow.rate = 10 * SEGMENT_BYTES / rttSeconds;
      flow.startsAtSeconds = now() + (steps == 0 ? 0 : 3 * rttSeconds);
      flows.add(flow);
    }
    flows.subList(next.streams(), flows.size()).clear();
    if (restart && isBbr()) {
      flows.forEach(flow -> flow.freshRounds = 3);
    }
  }

  private void step() {
    List<Flow> sending = flows.stream().filter(flow -> flow.startsAtSeconds <= now()).toList();
    double windowRate =
        streamWindowBytes
            / (rttSeconds + heard.queueSeconds)
            / (1 + Math.min(1, 1000 * randomLoss));
    long[] able =
        sending.stream().mapToLong(flow -> (long) Math.min(flow.rate, windowRate)).toArray();
    double cap =
        decision.pacingBytesPerSecond() > 0
            ? FairShare.of(decision.pacingBytesPerSecond(), able)
            : Double.MAX_VALUE;
    double offered = 0;
    for (Flow flow : sending) {
      double rate = Math.min(flow.rate, Math.min(windowRate, cap));
      offered += rate;
      busySeconds += STEP_SECONDS;
      limitedSeconds += rate == windowRate ? STEP_SECONDS : 0;
      // BBR does not lower its estimate for a round in which it had too little to send.
      if (!isBbr() || sendRate < sourceRate) {
        react(flow, rate, sending.size());
      }
    }
    starvedSeconds += offered > sourceRate ? STEP_SECONDS : 0;
    sendRate = Math.min(offered, Math.min(sourceRate, sinkRate));
    cross(sendRate * STEP_SECONDS * (1 + random.nextGaussian() / 100));
  }

  private void react(Flow flow, double rate, int sharers) {
    double rounds = STEP_SECONDS / rttSeconds;
    double lossShare = heard.lostBytes / Math.max(1, heard.lostBytes + heard.deliveredBytes);
    boolean hit = random.nextDouble() < lossShare * rate * STEP_SECONDS / SEGMENT_BYTES;
    if (!isBbr() && hit && now() - flow.backedOffAtSeconds > 2 * rttSeconds) {
      flow.rate *= 0.7;
      flow.freshRounds = 0;
      flow.backedOffAtSeconds = now();
    } else if (flow.freshRounds > 0) {
      double doubled = Math.min(2 * rate, flow.rate * Math.pow(2, rounds));
      flow.freshRounds -= doubled > flow.rate && lossShare < 0.1 ? 0 : rounds;
      flow.rate = Math.max(flow.rate, doubled);
    } else if (isBbr()) {
      double believed = 1.3 * heard.deliveredBytes / STEP_SECONDS / sharers;
      flow.rate += (believed - flow.rate) * rounds / 8;
    } else if (rate >= flow.rate) {
      flow.rate += rounds * Math.max(SEGMENT_BYTES / rttSeconds, flow.rate * 0.05 * rttSeconds);
    }
    // A window also bounds what a stream can have queued.
    flow.rate = isBbr() ? flow.rate : Math.min(flow.rate, 4 * linkRate);
  }

  private void cross(double bytes) {
    double dropped = bytes * randomLoss;
    queuedBytes += bytes - dropped;
    double carried = Math.min(queuedBytes, linkRate * STEP_SECONDS);
    double overflow = Math.max(0, queuedBytes - carried - linkRate * queueSeconds);
    queuedBytes -= carried + overflow;
    sent += bytes;
    returning.add(new Feedback(carried, dropped + overflow, queuedBytes / linkRate));
    if (returning.size() > rttSeconds / STEP_SECONDS) {
      heard = returning.remove();
      delivered += heard.deliveredBytes;
      lost += heard.lostBytes;
    }
  }

  private PathSample sample() {
    int seen = congestionControls.isEmpty() ? 0 : 1;
    double rtt = rttSeconds + heard.queueSeconds + random.nextDouble() * 0.0005;
    return new PathSample(
        (long) (now() * 1e9),
        flows.size(),
        allowedStreams,
        (long) delivered,
        (long) (starvedSeconds * 1e9),
        sendRate == sinkRate,
        hostBusy,
        seen * (long) sent,
        seen * (long) lost,
        seen * (long) (busySeconds * 1e6),
        seen * (long) (limitedSeconds * 1e6),
        seen * (int) (rtt * 1e6),
        seen * (int) (rttSeconds * 1e6),
        seen * (long) (sendRate * rtt),
        seen * (long) (flows.stream().mapToDouble(flow -> flow.rate).sum() * rttSeconds));
  }
}
