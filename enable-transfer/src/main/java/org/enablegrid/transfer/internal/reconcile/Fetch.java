package org.enablegrid.transfer.internal.reconcile;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.plan.Reroute;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.replica.Replica;
import org.jspecify.annotations.Nullable;

/**
 * A copy from {@code grid:path}. Files that lie at the same sites go in one transfer, which reads
 * from the best of them at once. What fails is tried again with the next site in the lead.
 */
public final class Fetch implements Transfer {
  private static final int MAX_SITES_AT_ONCE = 4;
  private static final int MAX_TRANSFER_FILES = 50_000;
  private static final Set<TransferException.Code> FINAL =
      Set.of(
          TransferException.Code.CANCELLED,
          TransferException.Code.DEADLINE_EXCEEDED,
          TransferException.Code.NO_SPACE);

  private final Store store;
  private final Grid grid;
  private final TransferRequest request;
  private final Location source;
  private final FetchTally tally;
  private final CompletableFuture<TransferResult> result = new CompletableFuture<>();
  private final Map<List<String>, List<FileRecord>> groups = new LinkedHashMap<>();
  private int groupedFiles;
  private @Nullable Thread thread;
  private boolean cancelled;

  /**
   * @throws IllegalArgumentException if it is no plain copy of one {@code grid:path}
   */
  public Fetch(Store store, Grid grid, TransferRequest request, TransferListener listener) {
    this.store = store;
    this.grid = grid;
    this.request = request;
    this.source = request.sources().get(0);
    this.tally = new FetchTally(listener);
    Optional<String> catalogue = Optional.of(Replica.GRID);
    if (request.operation() != TransferRequest.Operation.COPY
        || request.sources().size() > 1
        || !source.site().equals(catalogue)
        || request.destination().site().equals(catalogue)) {
      throw new IllegalArgumentException(
          "grid:path can only be the one source of a copy; 'egrid where' names its sites");
    }
    Selection selection = request.selection();
    if (request.removeSource()
        || request.trace().isPresent()
        || !request.also().isEmpty()
        || selection.followLinks()
        || selection.paths().isPresent()
        || selection.pairs().isPresent()
        || !selection.checksums().isEmpty()) {
      throw new IllegalArgumentException(
          "the catalogue gives the files, checksums and replicas of grid:path; leave out lists, links, further replicas, traces and removal");
    }
  }

  public Transfer start() {
    result.whenComplete((ended, failure) -> cancel());
    grid.threads().execute(this::run);
    return this;
  }

  private void run() {
    Optional<TransferException> error = Optional.empty();
    try {
      runOn(Thread.currentThread());
      copyAll();
    } catch (TransferException | RuntimeException e) {
      error = Optional.of(Failures.from(e));
    }
    runOn(null);
    result.complete(tally.result(error));
  }

  private synchronized void runOn(@Nullable Thread current) {
    thread = current;
    if (cancelled && current != null) {
      current.interrupt();
    }
  }

  private void copyAll() throws TransferException {
    List<String> ranking =
        new Whereabouts(store, grid)
            .of(source.sitePath(), false).stream()
                .filter(replica -> replica.state() != Replica.State.UNKNOWN)
                .map(replica -> replica.location().site().orElseThrow())
                .distinct()
                .toList();
    Pages.under(store, source.sitePath(), page -> group(page, ranking));
    tally.listed();
    copyGroups();
  }

  private void group(List<FileRecord> page, List<String> ranking) throws TransferException {
    if (!request.recursive() && !page.get(0).path().equals(source.sitePath())) {
      throw new TransferException(
          TransferException.Code.INVALID, source + " is a directory; copy it with -r");
    }
    for (FileRecord file : page) {
      List<String> sites = new ArrayList<>();
      for (Replica.State state : List.of(Replica.State.VERIFIED, Replica.State.UNVERIFIED)) {
        ranking.stream().filter(site -> file.stateAt(site) == state).forEach(sites::add);
      }
      groups.computeIfAbsent(sites, same -> new ArrayList<>()).add(file);
      tally.found(1, file.stamp().sizeBytes());
    }
    groupedFiles += page.size();
    if (groupedFiles >= MAX_TRANSFER_FILES) {
      copyGroups();
    }
  }

  private void copyGroups() throws TransferException {
    for (Map.Entry<List<String>, List<FileRecord>> group : groups.entrySet()) {
      Map<FilePath, FileRecord> left = new LinkedHashMap<>();
      group
          .getValue()
          .forEach(file -> left.put(FileSelection.nameOf(file, source.sitePath()), file));
      List<String> sites = group.getKey();
      for (int lead = 0; lead < sites.size() && !left.isEmpty(); lead++) {
        attempt(sites.subList(lead, sites.size()), left);
      }
      left.forEach((name, file) -> tally.ended(outOfReach(name, file), file.stamp().sizeBytes()));
    }
    groups.clear();
    groupedFiles = 0;
  }

  /** Takes from {@code left} each file that needs no other try. */
  private void attempt(List<String> sites, Map<FilePath, FileRecord> left)
      throws TransferException {
    boolean last = sites.size() == 1;
    TransferResult ended =
        grid.run(FileSelection.of(requestFrom(sites), left.values()), tally.leg(left, last));
    TransferException error = ended.error().orElse(null);
    // Files of other groups may lie at sites that are up.
    boolean siteIsDown = error != null && error.code() == TransferException.Code.UNREACHABLE;
    if (error != null && ((last && !siteIsDown) || FINAL.contains(error.code()))) {
      throw error;
    } else if ((last && !siteIsDown) || ended.succeeded()) {
      // The filters have left these out, or a directory above them has failed.
      left.values().forEach(file -> tally.found(-1, -file.stamp().sizeBytes()));
      left.clear();
    } else {
      tally.bypassed(
          at(sites.get(0)),
          ended.error().or(() -> ended.failures().get(0).failure()).orElseThrow().getMessage());
    }
  }

  private TransferRequest requestFrom(List<String> sites) {
    TransferRequest leg = Reroute.from(request, at(sites.get(0)));
    if (request.deadline().isPresent()) {
      Duration left = request.deadline().get().minus(progress().elapsed());
      leg = leg.withDeadline(Collections.max(List.of(left, Duration.ofMillis(1))));
    }
    // A site fetches from one other at a time.
    return request.destination().site().isPresent() && !request.viaClient()
        ? leg
        : leg.withAlso(sites.stream().limit(MAX_SITES_AT_ONCE).skip(1).map(this::at).toList());
  }

  private Location at(String site) {
    Location plain = Location.of(site, source.sitePath());
    return source.isContents() ? plain.contents() : plain;
  }

  private FileResult outOfReach(FilePath name, FileRecord file) {
    TransferException why =
        new TransferException(
            file.sites(Replica.State.VERIFIED, Replica.State.UNVERIFIED).isEmpty()
                ? TransferException.Code.NOT_FOUND
                : TransferException.Code.UNREACHABLE,
            "no good replica is within reach; see 'egrid where'");
    return new Report.FileEnded(
        name,
        file.at(Replica.GRID),
        request.destination(),
        FileResult.Outcome.FAILED,
        file.stamp().sizeBytes(),
        Optional.of(why),
        Optional.empty(),
        false);
  }

  @Override
  public CompletableFuture<TransferResult> result() {
    return result;
  }

  @Override
  public Progress progress() {
    return tally.published();
  }

  @Override
  public synchronized void cancel() {
    cancelled = true;
    if (thread != null) {
      thread.interrupt();
    }
  }
}
