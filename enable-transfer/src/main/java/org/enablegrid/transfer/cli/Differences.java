package org.enablegrid.transfer.cli;

import java.util.function.Consumer;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferRequest;

/** Shows and counts what a check or dry run finds, and what a transfer removes. */
final class Differences implements Consumer<FileResult> {
  private final TransferRequest request;
  private final Console console;
  private final boolean check;
  private long missing;
  private long different;
  private long extra;
  private long bytesToCopy;
  private long sourcesRemoved;

  Differences(TransferRequest request, Console console) {
    this.request = request;
    this.console = console;
    this.check = request.operation() == TransferRequest.Operation.CHECK;
  }

  @Override
  public void accept(FileResult file) {
    sourcesRemoved += file.sourceRemoved() ? 1 : 0;
    switch (file.outcome()) {
      case MISSING -> {
        show(file, check ? "missing  " : "copy   ");
        missing++;
        bytesToCopy += file.sizeBytes();
      }
      case DIFFERENT -> {
        show(file, check ? "different" : "replace");
        different++;
        bytesToCopy += file.sizeBytes();
      }
      case EXTRA -> {
        show(file, check ? "extra    " : "delete ");
        extra++;
      }
      default -> {}
    }
  }

  private void show(FileResult file, String word) {
    if (console.isJson()) {
      JsonOutput json = count() == 0 ? console.json().array("differences") : console.json();
      json.element()
          .put("path", OsText.of(file.path()))
          .put("outcome", Choices.name(file.outcome()))
          .put("size_bytes", file.sizeBytes())
          .end();
    } else {
      console.clearStatus();
      console.print(word + " " + file.path());
    }
  }

  private long count() {
    return missing + different + extra;
  }

  void writeTo(JsonOutput json, Progress totals) {
    if (request.dryRun()) {
      (count() == 0 ? json.array("differences") : json).end();
      json.put("files_missing", missing)
          .put("files_different", different)
          .put("files_extra", extra);
    }
    json.put("files_deleted", totals.filesDeleted()).put("sources_removed", sourcesRemoved);
  }

  int exitCode(CopyReport report) {
    if (check && count() > 0) {
      return ExitCode.FAILED;
    }
    Progress totals = report.result().totals();
    return count() + totals.filesDeleted() > 0
        ? ExitCode.of(1, totals.filesFailed())
        : report.exitCode();
  }

  String summary(CopyReport report) {
    Progress totals = report.result().totals();
    StringBuilder rest = new StringBuilder();
    if (!request.dryRun()) {
      Format.appendCount(rest, totals.filesDeleted(), "deleted");
      Format.appendCount(rest, sourcesRemoved, "removed from the source");
      return report.summary(rest.toString());
    }
    if (check) {
      rest.append(Format.count(report.upToDate(), "file") + " equal");
      Format.appendCount(rest, different, "different");
      Format.appendCount(rest, missing, "missing");
      Format.appendCount(rest, extra, "extra");
    } else {
      rest.append(
          "Would copy "
              + Format.count(missing + different, "file")
              + ", "
              + Format.bytes(bytesToCopy));
      Format.appendCount(rest, extra, "to delete");
      Format.appendCount(rest, report.upToDate(), "already up to date");
      Format.appendCount(rest, report.kept(), "existing kept");
    }
    Format.appendCount(rest, report.special(), "special skipped");
    Format.appendCount(rest, totals.filesFailed(), "failed");
    return rest.toString();
  }
}
