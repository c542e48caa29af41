package org.enablegrid.transfer.internal.remote.block;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.tuning.Conditions;
import org.enablegrid.transfer.internal.tuning.Controller;
import org.enablegrid.transfer.internal.tuning.Decision;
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

  private static final int SMALLEST_BLOCK_BYTES = 32 << 10;

  /** A block is about 10 ms of one stream's work, so that streams finish together. */
  private static final int BLOCKS_PER_SECOND = 100;

  private static final long REPORT_EVERY_NANOS = 1_000_000_000;
  private static final Logger LOG = LoggerFactory.getLogger(Tuner.class);

  private final Session session;
  private final Events events;
  private final Controller controller;
  private final Sampler sampler;
  private final int bufferBytes;
  private final int firstRttMicros;
  private Decision applied;
  private int appliedStreams;
  private long reportedAtNanos;

  public Tuner(
      Session session,
      Terms terms,
      KernelLimits sender,
      KernelLimits receiver,
      boolean isNative,
      Events events) {
    this.session = session;
    this.events = events;
    this.sampler = new Sampler(session, isNative);
    this.firstRttMicros = terms.rttMicros();
    this.bufferBytes =
        Math.max(Buffers.of(terms, sender).sendBytes(), Buffers.of(terms, receiver).receiveBytes());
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
                Math.min(sender.cores(), receiver.cores())));
    this.applied = controller.decision();
  }

  /** Takes charge of the streams that are open already. */
  public void start() {
    session.streams().forEach(this::streamOpened);
    report(sampler.sample(System.nanoTime()));
  }

  public void streamOpened(DataStream stream) {
    sampler.add(stream);
    if (!applied.congestion().isEmpty()) {
      SocketTuner.setCongestion(stream.channel(), applied.congestion());
    }
    appliedStreams = 0;
    shape(stream, Math.max(applied.streams(), session.streams().size()));
  }

  public void tick(long nowNanos) {
    if (session.sendQueue().sentBytes() == 0) {
      return;
    }
    PathSample sample = sampler.sample(nowNanos);
    controller.sample(sample);
    LOG.trace("{}", sample);
    Decision before = applied;
    applied = controller.decision();
    boolean news =
        applied.streams() != before.streams() || !applied.reason().equals(before.reason());
    if (!applied.equals(before)) {
      LOG.debug("At {} Mbit/s: {}", controller.bytesPerSecond() / 125_000, applied);
    }
    apply(before);
    if (news || nowNanos - reportedAtNanos >= REPORT_EVERY_NANOS) {
      report(sample);
    }
  }

  private void apply(Decision before) {
    if (applied.streams() != before.streams()) {
      events.streamsWanted(applied.streams());
    }
    List<DataStream> streams = session.streams();
    while (streams.size() > applied.streams()) {
      streams.remove(streams.size() - 1).retire();
    }
    if (!applied.congestion().equals(before.congestion())) {
      streams.forEach(stream -> SocketTuner.setCongestion(stream.channel(), applied.congestion()));
    }
    int blockBytes = blockBytes(streams.size());
    if (blockBytes != session.sendQueue().blockBytes()
        || streams.size() != appliedStreams
        || applied.pacingBytesPerSecond() != before.pacingBytesPerSecond()) {
      session.sendQueue().setBlockBytes(blockBytes);
      appliedStreams = streams.size();
      streams.forEach(stream -> shape(stream, appliedStreams));
    }
  }

  private int blockBytes(int streams) {
    long bytes =
        Long.highestOneBit(controller.bytesPerSecond() / Math.max(1, streams) / BLOCKS_PER_SECOND);
    return (int) Math.max(SMALLEST_BLOCK_BYTES, Math.min(Block.MAX_BYTES, bytes));
  }

  private void shape(DataStream stream, int streams) {
    // Little waits unsent in the kernel, where no other stream could take it over.
    SocketTuner.setUnsentLimit(stream.channel(), 2 * session.sendQueue().blockBytes());
    SocketTuner.setPacing(stream.channel(), applied.pacingBytesPerSecond() / Math.max(1, streams));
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
            (int) (1e6 * sample.retransmittedBytes() / Math.max(1, sample.sentBytes())));
    session.report(report);
    events.tuned(report);
  }
}
