package org.enablegrid.transfer.internal.reconcile;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.Step;
import org.enablegrid.transfer.internal.rules.Surplus;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.replica.Replica.State;

/**
 * Runs a job that holds files. It trusts its plan no further than the sites bear it out, and may be
 * run again from the start at any point.
 */
final class Batch implements TransferListener {
  private final Lease lease;
  private final Grid grid;
  private final DataSetRecord set;
  private final Step.Work work;
  private final ReplicaInspector inspector;

  /** By the destination's site and the file's name in the request. */
  private final Map<Location, FileResult> results = new ConcurrentHashMap<>();

  Batch(Lease lease, Grid grid, DataSetRecord set, List<FileRecord> files) {
    this.lease = lease;
    this.grid = grid;
    this.set = set;
    this.work = lease.job().work();
    this.inspector = new ReplicaInspector(grid, set.policy(), files);
  }

  /** What went wrong is among the inspector's failures. */
  ReplicaInspector run() throws TransferException {
    try {
      grid.checkKnown(lease.job().sites());
      switch (work.kind()) {
        case VERIFY -> verify();
        case COPY -> copy(IfExists.SKIP, file -> true);
        case REPAIR -> repair(work.targets().get(0));
        case REMOVE -> remove(work.targets().get(0));
        case SCAN, TRANSFER -> throw new IllegalStateException(work.kind() + " holds no files");
      }
    } catch (TransferException e) {
      String reason = Grid.unlessCancelled(e).getMessage();
      inspector.files().forEach(file -> inspector.fail(file.at(work.targets().get(0)), reason));
    }
    return inspector;
  }

  private void verify() throws TransferException {
    inspector.look(work.targets(), (file, site) -> file.stateAt(site) == State.UNVERIFIED, true);
    for (FileRecord file : inspector.files()) {
      file.sites(State.UNVERIFIED).stream()
          .filter(work.targets()::contains)
          .forEach(
              site -> inspector.fail(file.at(site), Failures.changed(file.at(site)).getMessage()));
    }
  }

  private void repair(String site) throws TransferException {
    inspector.look(List.of(site), (file, at) -> true, false);
    copy(
        IfExists.REPLACE,
        file -> file.sites(State.DAMAGED, State.OUTDATED).contains(site) && !failedAt(file, site));
  }

  private void copy(IfExists ifExists, Predicate<FileRecord> wanted) throws TransferException {
    String source = work.source();
    inspector.look(List.of(source), (file, site) -> wanted.test(file), false);
    List<FileRecord> files =
        inspector.files().stream()
            .filter(
                file ->
                    wanted.test(file)
                        && file.stateAt(source) == State.VERIFIED
                        && !failedAt(file, source))
            .toList();
    if (files.isEmpty()) {
      return;
    }
    List<Location> directories = work.targets().stream().map(this::directoryAt).toList();
    TransferRequest request =
        directories.size() == 1
            ? TransferRequest.copy(set.at(source), directories.get(0))
            : TransferRequest.replicate(set.at(source), directories);
    TransferResult result = transfer(request.withIfExists(ifExists).withDigests(true), files);
    Set<FilePath> sent = files.stream().map(FileRecord::path).collect(Collectors.toSet());
    Set<FilePath> doubted = new HashSet<>();
    // The copy has been read back, so only the time that its site has given it is still unknown.
    inspector.look(
        work.targets(),
        (file, site) -> sent.contains(file.path()) && resultOf(file, site).isPresent(),
        false,
        (file, site) ->
            resultOf(file, site)
                .flatMap(FileResult::digest)
                .map(text -> text.substring(text.indexOf(':') + 1)));
    for (FileRecord file : files) {
      for (String site : work.targets()) {
        FileResult ended = resultOf(file, site).orElse(null);
        if (ended == null
            || ended.failure().isPresent()
            || inspector.file(file.path()).stateAt(site) == State.MISSING) {
          TransferException why = failureOf(file, site, result);
          inspector.fail(file.at(site), why.getMessage());
          if (why.code() == TransferException.Code.CORRUPT
              || why.code() == TransferException.Code.STORAGE) {
            doubted.add(file.path());
          }
        }
      }
    }
    inspector.look(List.of(source), (file, site) -> doubted.contains(file.path()), true);
  }

  /**
   * A removal is a move onto a replica that is already there. The engine then proves, just before
   * it deletes, that the two are different files with the right checksum. It runs on this host, so
   * that it cannot outlive its worker.
   */
  private void remove(String site) throws TransferException {
    inspector.look(
        set.sites(),
        (file, at) -> file.stateAt(at) == State.VERIFIED && set.policy().mayRead(at),
        false);
    List<FileRecord> files =
        inspector.files().stream()
            .filter(file -> set.sites().stream().noneMatch(at -> failedAt(file, at)))
            .filter(
                file ->
                    Surplus.next(file, set.policy(), site::equals).filter(work::equals).isPresent())
            .toList();
    if (files.isEmpty()) {
      return;
    }
    TransferResult result =
        transfer(
            TransferRequest.copy(set.at(site), directoryAt(work.source()))
                .withIfExists(IfExists.FAIL)
                .withViaClient(true)
                .withRemoveSource(true),
            files);
    for (FileRecord file : files) {
      if (resultOf(file, work.source()).filter(FileResult::sourceRemoved).isPresent()) {
        inspector.update(file.with(site, null));
      } else {
        inspector.fail(file.at(site), failureOf(file, work.source(), result).getMessage());
      }
    }
  }

  private TransferResult transfer(TransferRequest request, List<FileRecord> files)
      throws TransferException {
    OptionalLong rate =
        lease.write(tables -> tables.sites().admission().bytesPerSecond(lease.job()));
    TransferRequest limited =
        rate.isPresent() ? request.withLimitBytesPerSecond(rate.getAsLong()) : request;
    return grid.run(FileSelection.of(limited, files), this);
  }

  /** Where the data set lands under its own name. */
  private Location directoryAt(String site) {
    return Location.of(site, set.path().parent()).asDirectory();
  }

  private boolean failedAt(FileRecord file, String site) {
    return inspector.failures().containsKey(file.at(site));
  }

  private Optional<FileResult> resultOf(FileRecord file, String site) {
    return Optional.ofNullable(
        results.get(Location.of(site, FileSelection.nameOf(file, set.path()))));
  }

  /** The file's own, or that of a directory above it, or of the whole transfer. */
  private TransferException failureOf(FileRecord file, String site, TransferResult result) {
    for (FilePath at = FileSelection.nameOf(file, set.path()); ; at = at.parent()) {
      FileResult ended = results.get(Location.of(site, at));
      if (ended != null && ended.failure().isPresent()) {
        return ended.failure().get();
      } else if (at.isRoot()) {
        return result.error().orElseGet(() -> Failures.changed(file.at(site)));
      }
    }
  }

  @Override
  public void fileEnded(FileResult result) {
    results.put(Location.of(result.destination().site().orElseThrow(), result.path()), result);
  }

  @Override
  public void progressed(Progress progress) {
    lease.progressed(progress);
  }
}
