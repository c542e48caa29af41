package org.enablegrid.transfer.internal.local;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** What the entries that one transfer writes to one storage have in common. Lives on the loop. */
final class Destination {
  final Disk disk;
  final Handles handles;
  final Owners owners;
  final Writer writer;
  final RateGate inflow;
  final VisitedDirectories visited = new VisitedDirectories();

  private final Map<FilePath, CompletableFuture<Boolean>> openDirectories = new HashMap<>();

  /** For each directory being flushed, those who need the flush after that one. */
  private final Map<FilePath, List<Consumer<Optional<TransferException>>>> flushing =
      new HashMap<>();

  private final ExistingFiles existing;

  Destination(Disk disk, Handles handles, Owners owners, Writer writer) {
    this.disk = disk;
    this.handles = handles;
    this.owners = owners;
    this.writer = writer;
    this.inflow = new RateGate(disk.loop(), disk.oversight().rate());
    this.existing = new ExistingFiles(disk.storage(), writer);
  }

  ExistingFiles existing() {
    return existing;
  }

  /**
   * Entries below wait for {@code made}, which tells whether the directory is new, and so empty.
   */
  void directoryOpened(FilePath path, CompletableFuture<Boolean> made) {
    openDirectories.put(path, made);
  }

  void directoryClosed(FilePath path, CompletableFuture<Boolean> made) {
    openDirectories.remove(path, made);
  }

  /** Calls back once the parent of {@code path} exists, with whether this transfer made it. */
  void afterParent(FilePath path, Consumer<Boolean> ready, Consumer<TransferException> failed) {
    FilePath parent = path.parent();
    CompletableFuture<Boolean> made = openDirectories.get(parent);
    if (made != null) {
      disk.loop().when(made, ready, failed);
    } else {
      disk.run(
          () -> FileOperations.createDirectories(disk.storage(), parent),
          isNew -> ready.accept(false),
          failed);
    }
  }

  /** Makes the name of {@code path} durable. Names that come during one flush share the next. */
  void flushName(FilePath path, Consumer<Optional<TransferException>> ended) {
    FilePath directory = path.parent();
    CompletableFuture<Boolean> made = openDirectories.get(directory);
    if (made == null || made.isCompletedExceptionally() || !made.getNow(false)) {
      visited.add(directory);
    }
    List<Consumer<Optional<TransferException>>> next = flushing.get(directory);
    if (next != null) {
      next.add(ended);
    } else {
      flush(directory, List.of(ended));
    }
  }

  private void flush(FilePath directory, List<Consumer<Optional<TransferException>>> waiting) {
    flushing.put(directory, new ArrayList<>());
    Consumer<Optional<TransferException>> ended =
        failure -> {
          List<Consumer<Optional<TransferException>>> next = flushing.remove(directory);
          if (next != null && !next.isEmpty()) {
            flush(directory, next);
          }
          waiting.forEach(waiter -> waiter.accept(failure));
        };
    disk.run(
        () -> {
          disk.storage().flushDirectory(directory);
          return Optional.empty();
        },
        ended,
        failure -> ended.accept(Optional.of(failure)));
  }
}
