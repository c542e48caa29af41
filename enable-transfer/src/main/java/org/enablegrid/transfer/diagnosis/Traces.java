package org.enablegrid.transfer.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.enablegrid.transfer.internal.analysis.NetLoggerLines;
import org.enablegrid.transfer.internal.analysis.Recording;
import org.enablegrid.transfer.internal.analysis.ReportPage;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.TraceReader;
import org.enablegrid.transfer.model.TraceSummary;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;

/**
 * Reads the files of {@link TransferRequest#withTrace} and {@link FlowWatch#withTrace}, also while
 * they grow. Each method blocks, and throws a {@link TransferException} for a file that is missing,
 * no trace, damaged, or of a newer version.
 */
public final class Traces {
  /** The forms that NetLogger's logs have had. */
  public enum NetLoggerFormat {
    /** {@code DATE=… HOST=… PROG=egrid NL.EVNT=…}, as in GridFTP's logs. */
    ULM,
    /** Best Practices: {@code ts=… event=… level=Info}. */
    BP,
    /** The first, of the DPSS: {@code keyword; host; seconds; nanoseconds; data;}. */
    DPSS
  }

  private Traces() {}

  /** Says what limited the rate, and where the time went. */
  public static TraceSummary summarize(Path trace) throws IOException {
    return Recording.read(trace);
  }

  /**
   * One HTML page in UTF-8, which fetches nothing. It needs the optional dependency {@code
   * org.webjars.npm:uplot}.
   */
  public static byte[] report(Path trace) throws IOException {
    return ReportPage.render(Recording.read(trace));
  }

  /** Writes a line of UTF-8 for each event, in the trace's order, and leaves the stream open. */
  public static void export(Path trace, NetLoggerFormat format, OutputStream out)
      throws IOException {
    try (TraceReader reader = TraceReader.open(trace)) {
      Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));

      for (Event event = reader.next(); event != null; event = reader.next()) {
        Instant at = reader.started().plus(event.atMicros(), ChronoUnit.MICROS);
        text.write(
            switch (format) {
              case ULM -> NetLoggerLines.ulm(at, event);
              case BP -> NetLoggerLines.bestPractices(at, event);
              case DPSS -> NetLoggerLines.dpss(at, event);
            });
        text.write('\n');
      }
      text.flush();
    }
  }
}
