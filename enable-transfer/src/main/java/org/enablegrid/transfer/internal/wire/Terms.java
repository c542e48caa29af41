package org.enablegrid.transfer.internal.wire;

import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.transfer.model.TransferRequest;

/**
 * What the dialler asks of a session, and what it knows of the path.
 *
 * @param fixedStreams 0 to let the sender choose
 * @param fixedBufferBytes 0 for autotuning; -1 to let each end choose
 * @param limitBytesPerSecond 0 for no limit
 * @param firstStreams how many it is opening unasked
 * @param rttMicros that of its first connection
 * @param knownBytesPerSecond the bottleneck that it remembers; 0 if none
 */
public record Terms(
    Flow flow,
    boolean encrypted,
    int fixedStreams,
    int fixedBufferBytes,
    long limitBytesPerSecond,
    int firstStreams,
    int rttMicros,
    long knownBytesPerSecond,
    KernelLimits kernel) {
  /** Which way file data goes. */
  public enum Flow {
    NONE,
    TO_DIALLER,
    FROM_DIALLER
  }

  /** Streams that the caller has fixed stay as they are. */
  public Terms startingWith(int streams, long bytesPerSecond) {
    int first = fixedStreams > 0 ? fixedStreams : Math.min(streams, TransferRequest.MAX_STREAMS);
    return new Terms(
        flow,
        encrypted,
        fixedStreams,
        fixedBufferBytes,
        limitBytesPerSecond,
        first,
        rttMicros,
        bytesPerSecond,
        kernel);
  }

  public Terms limitedTo(long bytesPerSecond) {
    return new Terms(
        flow,
        encrypted,
        fixedStreams,
        fixedBufferBytes,
        bytesPerSecond,
        firstStreams,
        rttMicros,
        knownBytesPerSecond,
        kernel);
  }

  void write(FrameWriter frame) {
    frame
        .choice(Choices.FLOWS, flow)
        .flag(encrypted)
        .number(fixedStreams)
        .number(fixedBufferBytes + 1L)
        .number(limitBytesPerSecond)
        .number(firstStreams)
        .number(rttMicros)
        .number(knownBytesPerSecond)
        .kernel(kernel);
  }

  static Terms read(FrameReader frame) {
    return new Terms(
        frame.choice(Choices.FLOWS),
        frame.flag(),
        frame.number(TransferRequest.MAX_STREAMS),
        (int) Math.min(Integer.MAX_VALUE, frame.number() - 1),
        frame.number(),
        frame.number(TransferRequest.MAX_STREAMS),
        frame.smallNumber(),
        frame.number(),
        frame.kernel());
  }
}
