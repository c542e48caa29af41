package org.enablegrid.transfer.cli;

import java.util.List;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.model.Tuning;

/**
 * How a copy ended, for people and for programs.
 *
 * @param specialFiles the first of the {@code special} files
 */
record CopyReport(
    TransferResult result, long upToDate, long kept, long special, List<Location> specialFiles) {

  /** Throws what stopped the whole transfer, if anything did. */
  void throwIfStopped() throws TransferException {
    TransferException error = result.error().orElse(null);
    if (error != null && error.code() == TransferException.Code.CANCELLED) {
      String done = Format.bytes(result.totals().bytesDone());
      throw new TransferException(
          error.code(), "interrupted after " + done + "; the same command resumes the copy", error);
    } else if (error != null) {
      throw error;
    }
  }

  int exitCode() {
    Progress totals = result.totals();
    return ExitCode.of(totals.filesCopied() + upToDate + kept, totals.filesFailed());
  }

  /** One line: what moved and how fast, what did not, and how the path was driven and why. */
  String summary() {
    return summary("");
  }

  /** As {@link #summary()}, with further counts among its own. */
  String summary(String counts) {
    Progress totals = result.totals();
    long copied = totals.filesCopied();
    StringBuilder line = new StringBuilder();
    if (copied > 0) {
      line.append(
          "Copied " + Format.count(copied, "file") + ", " + Format.bytes(totals.bytesMoved()));
      line.append(" in " + Format.duration(totals.elapsed()));
      line.append(" at " + Format.byteRate(bytesPerSecond()));
      line.append(" (" + Format.bitRate(8 * bytesPerSecond()) + ")");
      if (totals.bytesResumed() > 0) {
        line.append(", " + Format.bytes(totals.bytesResumed()) + " resumed");
      }
      Format.appendCount(line, upToDate, "already up to date");
    } else if (upToDate > 0) {
      line.append(Format.count(upToDate, "file") + " already up to date");
    } else {
      line.append(totals.filesFound() == 0 ? "No files to copy" : "Copied no files");
    }
    line.append(counts);
    Format.appendCount(line, kept, "existing kept");
    Format.appendCount(line, special, "special skipped");
    Format.appendCount(line, totals.filesFailed(), "failed");
    if (copied > 0 && result.tuning().isPresent()) {
      Tuning tuning = result.tuning().get();
      line.append("; " + Format.streams(tuning.streams(), tuning.bufferBytes()));
      if (tuning.congestionControl().isPresent()) {
        line.append(", " + OsText.show(tuning.congestionControl().get()));
      }
      line.append(": " + tuning.reason());
    }
    return line.toString();
  }

  void writeTo(JsonOutput json) {
    Progress totals = result.totals();
    json.put("files_copied", totals.filesCopied())
        .put("files_up_to_date", upToDate)
        .put("files_kept", kept)
        .put("files_special", special)
        .put("files_failed", totals.filesFailed())
        .put("bytes_found", totals.bytesFound())
        .put("bytes_moved", totals.bytesMoved())
        .put("bytes_resumed", totals.bytesResumed())
        .putDecimal("elapsed_s", totals.elapsed().toNanos() / 1e9)
        .putDecimal("rate_mbps", 8 * bytesPerSecond() / 1e6);
    if (result.tuning().isPresent()) {
      Tuning tuning = result.tuning().get();
      json.put("streams", tuning.streams()).put("buffer_bytes", tuning.bufferBytes());
      tuning.congestionControl().ifPresent(name -> json.put("congestion_control", name));
      if (tuning.limit().isPresent()) {
        json.put("limit", Choices.hyphenated(tuning.limit().get()));
      }
      json.put("reason", tuning.reason());
    }
    json.array("bypassed");
    result
        .bypassed()
        .forEach(
            (location, reason) ->
                json.element().put("location", OsText.of(location)).put("reason", reason).end());
    json.end();
    json.put("special", specialFiles.stream().map(OsText::of).toList()).array("failures");
    for (FileResult file : result.failures()) {
      TransferException failure = file.failure().orElseThrow();
      json.element()
          .put("source", OsText.of(file.source()))
          .put("destination", OsText.of(file.destination()))
          .error(Failures.code(failure), failure.getMessage())
          .end();
    }
    json.end();
  }

  private double bytesPerSecond() {
    return Format.meanBytesPerSecond(result.totals());
  }
}
