package org.enablegrid.transfer.internal.diagnosis;

import java.util.Optional;
import org.enablegrid.transfer.model.Tuning.Limit;

/** Names what held one direction's trials back, from memory to memory. */
record Limits(Passage passage) {
  /** A limit, and why. */
  record Reason(Optional<Limit> limit, String evidence) {
    static Reason of(Limit limit, String evidence) {
      return new Reason(Optional.of(limit), evidence);
    }

    boolean is(Limit other) {
      return limit.isPresent() && limit.get() == other;
    }
  }

  private static final double OFTEN = 0.2;
  private static final double MOSTLY = 0.5;
  private static final double NEARLY = 0.85;

  /** A window this close to the one that its buffer allows has nowhere left to grow. */
  private static final double GROWN = 0.6;

  private static final Reason BLIND =
      new Reason(Optional.empty(), "the sender has no TCP_INFO, which takes Linux and epoll");

  /** The tests run from the most direct evidence to the least. */
  Reason untuned() {
    Flow flow = passage.untuned();
    if (!flow.hasTcpInfo()) {
      return BLIND;
    }
    if (isCapped(flow)) {
      return capped();
    }
    Reason advised = advised();
    boolean keptUp = flow.bytesPerSecond() >= NEARLY * passage.bestBytesPerSecond();
    if (keptUp && (advised.is(Limit.LINK) || keptAQueue(flow))) {
      return Reason.of(Limit.LINK, "one stream carries about all that the path was seen to");
    }
    return buffers(flow)
        .or(() -> slowRepair(flow))
        .or(() -> loss(flow))
        .or(() -> processor(flow))
        .or(() -> Optional.of(advised).filter(reason -> keptUp && reason.is(Limit.CPU)))
        .orElseGet(this::ahead);
  }

  private boolean isCapped(Flow flow) {
    long most = passage.maxBytesPerSecond();
    return most > 0 && flow.bytesPerSecond() >= NEARLY * most;
  }

  private Reason capped() {
    return Reason.of(
        Limit.RATE_LIMIT, "the site's max-rate is " + Words.rate(passage.maxBytesPerSecond()));
  }

  /** Only a full link makes packets wait. */
  private static boolean keptAQueue(Flow flow) {
    return flow.delay().deepestQueueMicros() > Math.max(10_000, flow.delay().minRttMicros() / 4)
        && Math.max(flow.waits().data(), flow.waits().receiveWindow()) < OFTEN;
  }

  /** The controller's verdict, which a transfer would report too. */
  Reason advised() {
    Flow flow = passage.advised();
    if (!flow.hasTcpInfo()) {
      return BLIND;
    }
    if (isCapped(flow)) {
      return capped();
    }
    if (slowRepair(flow).isPresent()) {
      return slowRepair(flow).get();
    }
    String windows = " of " + flow.streams() + " streams did not cover the path";
    if (passage.controllerLimit().isEmpty()) {
      return unsettled(flow);
    }
    Limit limit = passage.controllerLimit().get();
    // Where the path strips scaling, the controller takes the narrow windows for a slow reader.
    if (limit == Limit.CPU && !flow.handshake().windowScaling() && isReaderSlow(flow)) {
      limit = Limit.RECEIVE_WINDOW;
    }
    return switch (limit) {
      case RECEIVE_WINDOW -> Reason.of(limit, "the receive windows" + windows);
      case SEND_BUFFER -> Reason.of(limit, "the send buffers" + windows);
      case LOSS -> Reason.of(limit, "the streams slowed for loss while nothing queued");
      case LINK, RATE_LIMIT -> Reason.of(Limit.LINK, "sending faster delivers no more");
      // With no disk in use, a source or sink that lags is a processor.
      case CPU, DISK -> mostlyWaited(flow) ? Reason.of(Limit.CPU, lagOf(flow)) : unsettled(flow);
    };
  }

  /** The controller speaks of its last moments, in which a busy host may have stalled it. */
  private static Reason unsettled(Flow flow) {
    return keptAQueue(flow) && !flow.rising()
        ? Reason.of(Limit.LINK, "the streams filled the link's queue")
        : new Reason(Optional.empty(), "no limit had shown yet; try longer trials");
  }

  private static boolean mostlyWaited(Flow flow) {
    return Math.max(flow.waits().data(), flow.waits().receiveWindow()) > MOSTLY;
  }

  /** The host whose processor the streams waited for. */
  Passage.End laggard(Flow flow) {
    return isReaderSlow(flow) ? passage.receiver() : passage.sender();
  }

  private static boolean isReaderSlow(Flow flow) {
    return flow.waits().receiveWindow() > flow.waits().data();
  }

  private String lagOf(Flow flow) {
    String host = Words.host(laggard(flow).host());
    return isReaderSlow(flow)
        ? host + " read so slowly that its window was shut" + during(flow.waits().receiveWindow())
        : host + " had nothing ready to send" + during(flow.waits().data());
  }

  private Optional<Reason> buffers(Flow flow) {
    Flow.Waits waits = flow.waits();
    String needed = ", and the path holds " + Words.bytes(passage.pathBytes());
    if (waits.receiveWindow() > Math.max(OFTEN, waits.sendBuffer())
        && waits.peerWindowBytes() >= GROWN * receiveWindowBytes()
        && waits.peerWindowBytes() < 2 * passage.pathBytes()) {
      return Optional.of(
          Reason.of(
              Limit.RECEIVE_WINDOW,
              ("the window of " + Words.host(passage.receiver().host()) + " was full")
                  + during(waits.receiveWindow())
                  + (" at " + Words.bytes(waits.peerWindowBytes()) + needed)));
    }
    // The kernel's own clock misses a stream that has drained its buffer and waits to be woken.
    double starved = Math.max(waits.sendBuffer(), waits.data());
    if (starved > OFTEN
        && waits.inFlightBytes() >= GROWN * sendWindowBytes()
        && waits.inFlightBytes() < 2 * passage.pathBytes()) {
      return Optional.of(
          Reason.of(
              Limit.SEND_BUFFER,
              ("all that " + Words.host(passage.sender().host()) + " buffers was in flight")
                  + during(starved)
                  + (" at " + Words.bytes(waits.inFlightBytes()) + needed)));
    }
    return Optional.empty();
  }

  private static Optional<Reason> loss(Flow flow) {
    int episodes = flow.losses().episodes();
    return Optional.of(
            Reason.of(
                Limit.LOSS,
                (flow.handshake().congestion() + " lost packets in " + episodes)
                    + (episodes == 1 ? " round trip" : " round trips")
                    + (", with only " + Words.time(flow.delay().queueAtLossMicros()) + " queued")))
        .filter(reason -> flow.lostWithoutQueue());
  }

  private Optional<Reason> slowRepair(Flow flow) {
    return !flow.handshake().sack()
            && flow.losses().steadyEpisodes() > 0
            && flow.bytesPerSecond() < NEARLY * passage.bestBytesPerSecond()
        ? Optional.of(
            Reason.of(Limit.LOSS, "without SACK, each lost packet takes a round trip to repair"))
        : Optional.empty();
  }

  private Optional<Reason> processor(Flow flow) {
    // Autotuning also keeps a stream waiting, but only while it speeds up.
    boolean lags = !flow.rising() && mostlyWaited(flow);
    return lags ? Optional.of(Reason.of(Limit.CPU, lagOf(flow))) : Optional.empty();
  }

  /** For a stream that has met no limit yet: the one that it will meet first. */
  private Reason ahead() {
    long windowBytes = Math.min(receiveWindowBytes(), sendWindowBytes());
    if (windowBytes >= passage.pathBytes()) {
      return Reason.of(
          Limit.LINK,
          "the stream had not reached its speed, but no buffer or loss is in its way;"
              + " longer trials would show more");
    }
    return Reason.of(
        windowBytes == receiveWindowBytes() ? Limit.RECEIVE_WINDOW : Limit.SEND_BUFFER,
        ("the stream had not reached its speed, but will stop near " + Words.bytes(windowBytes))
            + (" in flight, and the path holds " + Words.bytes(passage.pathBytes())));
  }

  /** What the receiver's settings allow; if they are unknown, what it was seen to offer. */
  private long receiveWindowBytes() {
    Flow flow = passage.untuned();
    long bytes =
        passage
            .receiver()
            .facts()
            .tcp()
            .map(Windows::ofReceiver)
            .orElse(flow.waits().peerWindowBytes());
    return flow.handshake().windowScaling() ? bytes : Math.min(bytes, Windows.UNSCALED_BYTES);
  }

  private long sendWindowBytes() {
    return passage.sender().facts().tcp().map(Windows::ofSender).orElse(Long.MAX_VALUE);
  }

  private static String during(double share) {
    return " " + Words.percent(share) + " of the time";
  }
}
