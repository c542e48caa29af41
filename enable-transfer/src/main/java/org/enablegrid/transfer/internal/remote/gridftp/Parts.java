package org.enablegrid.transfer.internal.remote.gridftp;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/**
 * The unfinished uploads of one transfer. Each has a name of its own, so no other transfer writes
 * to it. It outlasts an outage, and is removed when the transfer ends. Lives on the loop.
 */
final class Parts {
  /** The try that is under way has {@link #held} to itself. */
  static final class Part {
    final FilePath path;
    final RangeSet held = new RangeSet();
    volatile boolean exists;
    private final FileInfo version;
    private CompletableFuture<?> lastTry = CompletableFuture.completedFuture(true);

    private Part(FileInfo version) {
      String name =
          "."
              + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
              + FileTree.PART_SUFFIX;
      this.path = version.path().parent().resolve(FilePath.of(name));
      this.version = version;
    }

    /** Starts a try when the one before has let go. */
    <T> CompletableFuture<T> after(Supplier<CompletableFuture<T>> next) {
      CompletableFuture<T> result =
          lastTry.handle((value, failure) -> true).thenCompose(ended -> next.get());
      lastTry = result;
      return result;
    }
  }

  private final Sessions sessions;
  private final Map<FilePath, Part> byTarget = new HashMap<>();
  private CompletableFuture<Void> removals = CompletableFuture.completedFuture(null);

  Parts(Sessions sessions) {
    this.sessions = sessions;
  }

  /** What an earlier try left of this very version, or else a new part. */
  Part of(FileInfo file) {
    Part left = byTarget.get(file.path());
    if (left != null
        && (file.sizeBytes() == SinkFile.UNKNOWN_SIZE || !Download.isSame(left.version, file))) {
      discard(left);
    }
    return byTarget.computeIfAbsent(file.path(), path -> new Part(file));
  }

  void discard(Part part) {
    if (byTarget.remove(part.version.path(), part)) {
      CompletableFuture<?> removal =
          part.after(
              () ->
                  part.exists
                      ? sessions.submitFirst(
                          session -> session.control.ask(Command.on("DELE", part.path)).isRefusal())
                      : CompletableFuture.completedFuture(false));
      removals = CompletableFuture.allOf(removals, removal);
    }
  }

  CompletableFuture<Void> discardAll() {
    List.copyOf(byTarget.values()).forEach(this::discard);
    return removals;
  }
}
