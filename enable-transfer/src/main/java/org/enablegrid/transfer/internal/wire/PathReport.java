package org.enablegrid.transfer.internal.wire;

import java.util.Optional;
import org.enablegrid.transfer.model.Tuning;

/**
 * What the sending end has chosen and seen. It tells the receiving end, so that both can show the
 * tuning and remember the path.
 *
 * @param congestion empty where it is unknown
 * @param bottleneckBytesPerSecond payload that the link carried when full; 0 if it never was
 * @param lossPerMillion bytes sent again by TCP
 */
public record PathReport(
    int streams,
    int bufferBytes,
    String congestion,
    String reason,
    int rttMicros,
    long bottleneckBytesPerSecond,
    int lossPerMillion)
    implements Tuning {
  @Override
  public Optional<String> congestionControl() {
    return congestion.isEmpty() ? Optional.empty() : Optional.of(congestion);
  }

  byte[] toFrame() {
    return new FrameWriter(FrameType.TUNED)
        .number(streams)
        .number(bufferBytes)
        .text(congestion)
        .text(reason)
        .number(rttMicros)
        .number(bottleneckBytesPerSecond)
        .number(lossPerMillion)
        .toFrame();
  }

  static PathReport read(FrameReader frame) {
    return new PathReport(
        frame.smallNumber(),
        frame.smallNumber(),
        frame.text(),
        frame.text(),
        frame.smallNumber(),
        frame.number(),
        frame.number(1_000_000));
  }
}
