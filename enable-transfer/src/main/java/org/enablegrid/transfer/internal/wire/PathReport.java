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
    int lossPerMillion,
    Optional<Tuning.Limit> limit)
    implements Tuning {
  @Override
  public Optional<String> congestionControl() {
    return congestion.isEmpty() ? Optional.empty() : Optional.of(congestion);
  }

  byte[] toFrame() {
    FrameWriter frame =
        new FrameWriter(FrameType.TUNED)
            .number(streams)
            .number(bufferBytes)
            .text(congestion)
            .text(reason)
            .number(rttMicros)
            .number(bottleneckBytesPerSecond)
            .number(lossPerMillion);
    return writeLimit(frame, limit).toFrame();
  }

  static FrameWriter writeLimit(FrameWriter frame, Optional<Tuning.Limit> limit) {
    return frame.number(limit.isEmpty() ? 0 : Choices.LIMITS.indexOf(limit.get()) + 1);
  }

  /** A limit that a later release has added counts as unknown. */
  static Optional<Tuning.Limit> readLimit(FrameReader frame) {
    int number = frame.smallNumber();
    return number == 0 || number > Choices.LIMITS.size()
        ? Optional.empty()
        : Optional.of(Choices.LIMITS.get(number - 1));
  }

  static PathReport read(FrameReader frame) {
    return new PathReport(
        frame.smallNumber(),
        frame.smallNumber(),
        frame.text(),
        frame.text(),
        frame.smallNumber(),
        frame.number(),
        frame.number(1_000_000),
        readLimit(frame));
  }
}
