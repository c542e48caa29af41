package org.enablegrid.transfer.internal.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.model.Finding;
import org.enablegrid.transfer.model.Finding.Code;
import org.enablegrid.transfer.model.Tuning.Limit;

/** Finds the faults of one direction. */
record PassageCheck(Passage passage) {
  /** One loss may be another program's burst. */
  private static final int REPEATED_LOSSES = 2;

  /** Below this share of the network's rate, a disk or a stream is not just unlucky. */
  private static final double SLOWER = 0.75;

  private static final String USE_BBR = "sysctl -w net.ipv4.tcp_congestion_control=bbr";

  List<Fault> faults() {
    List<Fault> faults = new ArrayList<>();
    if (passage.untuned().hasTcpInfo()) {
      faults.addAll(buffers());
      losses().ifPresent(faults::add);
      processor().ifPresent(faults::add);
    }
    faults.addAll(disks());
    return faults.stream().map(fault -> fault.in(passage.direction())).toList();
  }

  /** Also a buffer that is not the limit yet, but would be after the other fixes. */
  private List<Fault> buffers() {
    Limits.Reason reason = new Limits(passage).untuned();
    if (reason.is(Limit.LINK) || reason.is(Limit.CPU) || reason.is(Limit.RATE_LIMIT)) {
      return List.of();
    }
    long pathBytes = passage.pathBytes();
    boolean windowWasFull =
        reason.is(Limit.RECEIVE_WINDOW) && passage.untuned().handshake().windowScaling();
    Passage.End receiver = passage.receiver();
    Passage.End sender = passage.sender();
    List<Fault> faults = new ArrayList<>();
    receiver
        .facts()
        .tcp()
        .filter(tcp -> isShort(Windows.ofReceiver(tcp), tcp.receiveCapBytes(), windowWasFull))
        .ifPresent(tcp -> faults.add(Windows.receiveCap(receiver.host(), tcp, pathBytes)));
    sender
        .facts()
        .tcp()
        .filter(
            tcp ->
                isShort(
                    Windows.ofSender(tcp), tcp.send().mostBytes(), reason.is(Limit.SEND_BUFFER)))
        .ifPresent(tcp -> faults.add(Windows.sendCap(sender.host(), tcp, pathBytes)));
    return faults;
  }

  private boolean isShort(long windowBytes, long bufferBytes, boolean wasFull) {
    return bufferBytes < Windows.bufferFor(passage.pathBytes())
        && (wasFull || windowBytes < passage.pathBytes());
  }

  /** A faulty link loses at any rate. A short queue loses only at the link's own. */
  private Optional<Fault> losses() {
    if (passage.paced().isEmpty()) {
      return Optional.empty();
    }
    Flow paced = passage.paced().get();
    Flow untuned = passage.untuned();
    String gently = " paced at " + Words.rate(paced.bytesPerSecond());
    if (paced.losses().steadyEpisodes() >= REPEATED_LOSSES) {
      return Optional.of(
          lossy(
              (Words.percent(paced.losses().steadyShare()) + " of the data was lost even when")
                  + (gently
                      + ", on a path that carries "
                      + Words.rate(passage.bestBytesPerSecond()))));
    }
    int queueMicros = deepestQueueMicros();
    if (queueMicros < untuned.slightQueueMicros()) {
      return Optional.of(
          onPath(
              Code.SHALLOW_QUEUE,
              ("packets were lost at full speed but not when" + gently)
                  + (", and the round trip of " + Words.time(passage.rttMicros()))
                  + (" had no standing queue of over " + Words.time(queueMicros)),
              "give the narrowest link a queue of about " + Words.time(passage.rttMicros())));
    }
    // Without SACK, the repair of an overflow goes on long after its queue has drained.
    return untuned.handshake().sack()
            && untuned.lostWithoutQueue()
            && new Limits(passage).untuned().is(Limit.LOSS)
        ? Optional.of(
            lossy(
                ("one stream lost packets with " + Words.time(untuned.delay().queueAtLossMicros()))
                    + (" queued, on a path that can queue " + Words.time(queueMicros))))
        : Optional.empty();
  }

  /** A stream far below the link's rate queues nothing: its long round trips are delayed ACKs. */
  private int deepestQueueMicros() {
    Flow untuned = passage.untuned();
    boolean filled = untuned.capacityBytesPerSecond() >= SLOWER * passage.bestBytesPerSecond();
    return Math.max(
        filled ? untuned.delay().deepestQueueMicros() : 0,
        passage.advised().delay().deepestQueueMicros());
  }

  private Fault lossy(String evidence) {
    return onPath(
        Code.LOSS, evidence, "have the link that drops packets repaired (mtr shows which)");
  }

  /** BBR paces, and does not take such loss for congestion. */
  private Fault onPath(Code code, String evidence, String repair) {
    return passage.untuned().handshake().congestion().startsWith("bbr")
        ? Fault.of(code, Finding.Host.PATH, evidence, repair)
        : Fault.of(code, Finding.Host.PATH, evidence, repair + "; or, ")
            .orRun(passage.sender().host(), USE_BBR);
  }

  private Optional<Fault> processor() {
    Limits limits = new Limits(passage);
    // Processors that kept up with a faster untuned stream are not to blame.
    if (!limits.advised().is(Limit.CPU)
        || passage.advised().bytesPerSecond() < SLOWER * passage.steadyBytesPerSecond()) {
      return Optional.empty();
    }
    Passage.End end = limits.laggard(passage.advised());
    return Optional.of(
        Fault.of(
            Code.CPU_BOUND,
            end.host(),
            (limits.advised().evidence() + " at " + Words.rate(passage.advised().bytesPerSecond()))
                + (", with its processors " + Words.percent(end.facts().busy()) + " busy"),
            "give egrid more processor time on "
                + Words.host(end.host())
                + ", or copy with --no-encrypt"));
  }

  /** A disk must be slow by itself, and have slowed the streams too. */
  List<Fault> disks() {
    List<Fault> faults = new ArrayList<>();
    if (passage.throughDisksBytesPerSecond() < SLOWER * passage.steadyBytesPerSecond()) {
      slowDisk(passage.sender(), "reads", passage.sender().disk().readBytesPerSecond())
          .ifPresent(faults::add);
      slowDisk(passage.receiver(), "writes", passage.receiver().disk().writeBytesPerSecond())
          .ifPresent(faults::add);
    }
    return faults;
  }

  /** Whether the disks would hold back a copy that is this fast in memory. */
  boolean disksHoldBack(Flow flow) {
    return !disks().isEmpty()
        && passage.throughDisksBytesPerSecond() < SLOWER * flow.bytesPerSecond();
  }

  private Optional<Fault> slowDisk(Passage.End end, String verb, long bytesPerSecond) {
    if (bytesPerSecond == 0 || bytesPerSecond >= SLOWER * passage.steadyBytesPerSecond()) {
      return Optional.empty();
    }
    String network = Words.rate(passage.bestBytesPerSecond());
    return Optional.of(
        Fault.of(
            Code.SLOW_DISK,
            end.host(),
            ("the disk of "
                    + Words.host(end.host())
                    + " "
                    + verb
                    + " "
                    + Words.rate(bytesPerSecond))
                + (", and the network carries " + network),
            "use storage that " + verb + " " + Words.bytes(passage.bestBytesPerSecond()) + "/s"));
  }
}
