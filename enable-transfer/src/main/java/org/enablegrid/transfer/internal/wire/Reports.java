package org.enablegrid.transfer.internal.wire;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.engine.Totals;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Tuning;

/** Turns reports into frames, and back. */
public final class Reports {
  private static final int REACH = 77;
  private static final int PROGRESSED = 78;
  private static final int FILE_ENDED = 79;
  private static final int TUNED = 80;
  private static final int RETRYING = 81;
  private static final int FINISHED = 82;
  private static final int BYPASSED = 83;

  private static final List<FileResult.Outcome> OUTCOMES =
      List.of(
          FileResult.Outcome.COPIED,
          FileResult.Outcome.UP_TO_DATE,
          FileResult.Outcome.KEPT_EXISTING,
          FileResult.Outcome.SPECIAL,
          FileResult.Outcome.FAILED,
          FileResult.Outcome.DELETED);

  private Reports() {}

  public static byte[] toFrame(int handle, Report report) {
    FrameWriter frame;
    if (report instanceof Report.Reach reach) {
      frame =
          frame(REACH, handle)
              .text(reach.problem())
              .number(reach.rttMicros())
              .number(reach.bytesPerSecond());
    } else if (report instanceof Report.Progressed progressed) {
      frame = totals(frame(PROGRESSED, handle), progressed.totals());
    } else if (report instanceof Report.FileEnded file) {
      frame = file(frame(FILE_ENDED, handle), file);
    } else if (report instanceof Report.Tuned tuned) {
      Tuning tuning = tuned.tuning();
      frame =
          frame(TUNED, handle)
              .number(tuning.streams())
              .number(tuning.bufferBytes())
              .text(tuning.congestionControl().orElse(""))
              .text(tuning.reason());
      PathReport.writeLimit(frame, tuning.limit());
    } else if (report instanceof Report.Retrying retrying) {
      frame = frame(RETRYING, handle).failure(retrying.cause()).number(retrying.delay().toMillis());
    } else if (report instanceof Report.Bypassed bypassed) {
      frame =
          OrderFields.location(frame(BYPASSED, handle), bypassed.location())
              .text(bypassed.reason());
    } else {
      frame = OrderFields.failure(frame(FINISHED, handle), ((Report.Finished) report).error());
    }
    return frame.toFrame();
  }

  /** Empty for a frame of another type. Its handle has been read. */
  static Optional<Report> read(FrameReader frame) {
    return Optional.ofNullable(
        switch (frame.type()) {
          case REACH -> new Report.Reach(frame.text(), frame.smallNumber(), frame.number());
          case PROGRESSED -> new Report.Progressed(totals(frame));
          case FILE_ENDED -> file(frame);
          case TUNED ->
              new Report.Tuned(
                  new PathReport(
                      frame.smallNumber(),
                      frame.smallNumber(),
                      frame.text(),
                      frame.text(),
                      0,
                      0,
                      0,
                      PathReport.readLimit(frame)));
          case RETRYING -> new Report.Retrying(frame.failure(), Duration.ofMillis(frame.number()));
          case FINISHED -> new Report.Finished(OrderFields.failure(frame));
          case BYPASSED -> new Report.Bypassed(OrderFields.location(frame), frame.text());
          default -> null;
        });
  }

  private static FrameWriter frame(int type, int handle) {
    return new FrameWriter(type).number(handle);
  }

  private static FrameWriter totals(FrameWriter frame, Progress totals) {
    return frame
        .flag(totals.listed())
        .number(totals.filesFound())
        .number(totals.filesCopied())
        .number(totals.filesSkipped())
        .number(totals.filesFailed())
        .number(totals.filesDeleted())
        .number(totals.filesDiffering())
        .number(totals.bytesFound())
        .number(totals.bytesDone())
        .number(totals.bytesMoved())
        .number(totals.bytesResumed())
        .number(totals.elapsed().toNanos());
  }

  private static Progress totals(FrameReader frame) {
    return new Totals(
        frame.flag(),
        frame.number(),
        frame.number(),
        frame.number(),
        frame.number(),
        frame.number(),
        frame.number(),
        frame.number(),
        frame.number(),
        frame.number(),
        frame.number(),
        Duration.ofNanos(frame.number()));
  }

  private static FrameWriter file(FrameWriter frame, FileResult file) {
    OrderFields.location(frame.path(file.path()), file.source());
    OrderFields.location(frame, file.destination())
        .choice(OUTCOMES, file.outcome())
        .number(file.sizeBytes());
    return OrderFields.failure(frame, file.failure())
        .text(file.digest().orElse(""))
        .flag(file.sourceRemoved());
  }

  private static Report file(FrameReader frame) {
    Report.FileEnded file =
        new Report.FileEnded(
            frame.path(),
            OrderFields.location(frame),
            OrderFields.location(frame),
            frame.choice(OUTCOMES),
            frame.number(),
            OrderFields.failure(frame),
            Optional.of(frame.text()).filter(hex -> !hex.isEmpty()),
            frame.flag());
    if (file.failure().isPresent() != (file.outcome() == FileResult.Outcome.FAILED)) {
      throw new MalformedFrameException("a file whose failure does not fit its outcome");
    }
    return file;
  }
}
