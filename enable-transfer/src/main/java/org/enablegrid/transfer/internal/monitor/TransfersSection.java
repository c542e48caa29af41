package org.enablegrid.transfer.internal.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.internal.activity.Activities;
import org.enablegrid.transfer.internal.activity.Snapshot;
import org.enablegrid.transfer.model.FilePath;

/** The transfers that run, and the latest that have ended. */
record TransfersSection(Activities activities) implements Section {
  private static final int MAX_ROWS = 100;

  @Override
  public Optional<Map<String, ?>> contentFor(Viewer viewer) {
    List<Snapshot> running = visible(activities.running(), viewer);
    return Optional.of(
        Map.of(
            "running_count", running.size(),
            "running", rows(running, viewer),
            "ended", rows(visible(activities.ended(), viewer), viewer)));
  }

  private static List<Snapshot> visible(List<Snapshot> transfers, Viewer viewer) {
    return transfers.stream().filter(transfer -> viewer.sees(transfer.grant())).toList();
  }

  private static List<Map<String, Object>> rows(List<Snapshot> transfers, Viewer viewer) {
    return transfers.stream()
        .limit(MAX_ROWS)
        .map(transfer -> row(transfer, viewer.seesNamesOf(transfer.grant())))
        .toList();
  }

  private static Map<String, Object> row(Snapshot transfer, boolean withNames) {
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("protocol", transfer.protocol().word());
    row.put("peer", transfer.peer().getHostAddress());
    row.put("token", FilePath.escape(transfer.grant().label().getBytes(UTF_8)));
    row.put("started", transfer.started().toEpochMilli() / 1e3);
    row.put("seconds", transfer.elapsed().toMillis() / 1e3);
    row.put("files", transfer.files());
    row.put("failed", transfer.failedFiles());
    row.put("sent", transfer.sentBytes());
    row.put("received", transfer.receivedBytes());
    row.put("bits_per_second", transfer.bitsPerSecond());
    row.put("outcome", transfer.outcome());
    transfer
        .share()
        .ifPresent(
            share -> {
              row.put("done_bytes", share.doneBytes());
              row.put("total_bytes", share.totalBytes());
            });
    if (withNames) {
      row.put("path", transfer.path().toString());
      transfer.remote().ifPresent(end -> row.put("remote", end.toString()));
      transfer
          .share()
          .flatMap(Snapshot.Share::file)
          .ifPresent(file -> row.put("file", file.toString()));
      transfer.failure().ifPresent(why -> row.put("error", why.getMessage()));
    }
    return row;
  }
}
