package org.enablegrid.transfer.internal.remote.block;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.tuning.Conditions;
import org.enablegrid.transfer.internal.tuning.Controller;
import org.enablegrid.transfer.internal.tuning.Crowd;
import org.enablegrid.transfer.internal.tuning.Decision;
import org.enablegrid.transfer.internal.tuning.FairShare;
import org.enablegrid.transfer.internal.tuning.FirstStreams;
import org.enablegrid.transfer.internal.tuning.PathSample;
import org.enablegrid.transfer.internal.wire.DataStream;
import org.enablegrid.transfer.internal.wire.PathReport;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.internal.wire.Terms;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drives the streams of a session from its sending end, where TCP_INFO has meaning: feeds the
 * controller, and carries out what it decides. Lives on the loop.
 */
public final class Tuner {
  /** What a decision means beyond the sockets. */
  public interface Events {
    /** For the dialler, who may be this end or the other. */
    void streamsWanted(int streams);

    void tuned(PathReport report);
  }

  private static final int SMALLEST_BLOCK_BYTES = 16 << 10;

  /** A block is some 25 ms of one stream's work, so that streams finish together. */
  private static final int BLOCKS_PER_SECOND = 30;

  /** A lone stream has none to wait for, and each block wakes three threads at either end. */
  private static final int LONE_BLOCKS_PER_SECOND = 4;

  /** A block that takes this much more than a round trip and a half is late. */
  private static final long STRAGGLER_SLACK_NANOS = 100_000_000;

  private static final long REPORT_EVERY_NANOS = 1_000_000_000;
  private static final Logger LOG = LoggerFactory.getLogger(Tuner.class);

  private final Session session;
  private final Events events;
  private final Controller controller;
  private final Sampler sampler;
  private final int bufferBytes;
  private final int firstRttMicros;
  private Decision applied;
  private long pacingShare;

  private int sharersWhenFresh;
  private long reportedAtNanos;

  public Tuner(
      Session session,
      Terms terms,
      KernelLimits sender,
      KernelLimits receiver,
      boolean isNative,
      Crowd crowd,
      Events events) {
    this.session = session;
    this.events = events;
    this.sampler = new Sampler(session, isNative);
    this.firstRttMicros = terms.rttMicros();
    this.bufferBytes =
        lesserOfThoseSet(
            Buffers.of(terms, sender).sendBytes(), Buffers.of(terms, receiver).receiveBytes());
    session
        .sendQueue()
        .spaceFirstFlights(
            FirstStreams.gapNanos(
                terms.rttMicros(), terms.knownBytesPerSecond(), terms.firstStreams()));
    List<String> congestionControls = new ArrayList<>();
    if (isNative) {
      congestionControls.add(sender.defaultCongestion());
      congestionControls.addAll(sender.allowedCongestion());
    }
    this.controller =
        new Controller(
            new Conditions(
                terms.firstStreams(),
                terms.fixedStreams(),
                terms.rttMicros(),
                Buffers.streamWindowBytes(terms, sender, receiver),
                congestionControls,
                terms.knownBytesPerSecond(),
                terms.limitBytesPerSecond(),
                Math.min(sender.cores(), receiver.cores())),
            crowd);
    this.applied = controller.decision();
    this.pacingShare = applied.pacingBytesPerSecond();
  }

  private static int lesserOfThoseSet(int oneBytes, int otherBytes) {
    return oneBytes == 0 || otherBytes == 0
        ? oneBytes + otherBytes
        : Math.min(oneBytes, otherBytes);
  }

  /** Takes charge of the streams that are open already. */
  public void start() {
    session.streams().forEach(this::streamOpened);
    events.streamsWanted(applied.streams());
    report(sampler.sample());
  }

  public void streamOpened(DataStream stream) {
    sampler.add(stream);
    if (!applied.congestion().isEmpty()) {
      SocketTuner.setCongestion(stream.channel(), applied.congestion());
    }
    shape(stream);
  }

  public void tick(long nowNanos) {
    if (session.sendQueue().sentBytes() == 0) {
      return;
    }
    PathSample sample = sampler.sample();
    LOG.trace("{} under {}", sample, applied);
    if (session.isOnDemand()) {
      controller.sampleOnDemand(sample);
    } else {
      controller.sample(sample);
    }
    Decision before = applied;
    applied = controller.decision();
    session.notePacing(applied.pacingBytesPerSecond());
    boolean news = applied.streams() != before.streams() || applied.limit() != before.limit();
    if (news
        || applied.fresh() != before.fresh()
        || applied.pacingBytesPerSecond() < before.pacingBytesPerSecond()) {
      LOG.debug("At {} Mbit/s: {}", controller.bytesPerSecond() / 125_000, applied);
    }
    resize(before);
    reshape(before, Math.max(1, sample.streams()));
    session.reissueStragglers(
        STRAGGLER_SLACK_NANOS + 1500L * Math.max(firstRttMicros, sample.rttMicros()));
    if (news || nowNanos - reportedAtNanos >= REPORT_EVERY_NANOS) {
      report(sample);
    }
  }

  private void resize(Decision before) {
    if (applied.streams() != before.streams()) {
      events.streamsWanted(applied.streams());
    }
    List<DataStream> streams = session.streams();
    while (streams.size() > applied.streams()) {
      streams.remove(streams.size() - 1).retire();
    }
  }

  private void reshape(Decision before, int sending) {
    int blockBytes = blockBytes(sending);
    long share = FairShare.of(applied.pacingBytesPerSecond(), sampler.ableBytesPerSecond());
    if (blockBytes != session.sendQueue().blockBytes() || share != pacingShare) {
      session.sendQueue().setBlockBytes(blockBytes);
      pacingShare = share;
      sampler.streams().forEach(this::shape);
    }
    // BBR would take over a retired stream's share by a quarter every eight round trips.
    boolean sharesRose = 5 * sending <= 4 * sharersWhenFresh;
    sharersWhenFresh = Math.max(sharersWhenFresh, sending);
    if (applied.fresh() != before.fresh() || (sharesRose && applied.fresh() > 0)) {
      sharersWhenFresh = sending;
      session.streams().forEach(this::restartCongestionControl);
    }
  }

  /** The kernel starts an algorithm afresh when it is chosen anew. Reno is always permitted. */
  private void restartCongestionControl(DataStream stream) {
    SocketTuner.setCongestion(stream.channel(), "reno");
    SocketTuner.setCongestion(stream.channel(), applied.congestion());
  }

  /** With its headroom a block fills a power of two, as the pool's buffers do. */
  private int blockBytes(int streams) {
    int blocksPerSecond = streams == 1 ? LONE_BLOCKS_PER_SECOND : streams * BLOCKS_PER_SECOND;
    long bytes = Long.highestOneBit(controller.bytesPerSecond() / blocksPerSecond);
    return (int) Math.max(SMALLEST_BLOCK_BYTES, Math.min(Block.MAX_BYTES, bytes))
        - Block.HEADROOM_BYTES;
  }

  private void shape(DataStream stream) {
    // Little waits unsent in the kernel, where no other stream could take it over.
    SocketTuner.setUnsentLimit(
        stream.channel(), Math.max(2 * SMALLEST_BLOCK_BYTES, session.sendQueue().blockBytes()));
    SocketTuner.setPacing(stream.channel(), pacingShare);
  }

  private void report(PathSample sample) {
    reportedAtNanos = sample.nowNanos();
    PathReport report =
        new PathReport(
            applied.streams(),
            bufferBytes,
            applied.congestion(),
            applied.reason(),
            sample.minRttMicros() > 0 ? sample.minRttMicros() : firstRttMicros,
            controller.bottleneckBytesPerSecond(),
            (int) (1e6 * sample.retransmittedBytes() / Math.max(1, sample.sentBytes())),
            Verdict.of(applied.limit(), session));
    session.report(report);
    events.tuned(report);
  }
}
