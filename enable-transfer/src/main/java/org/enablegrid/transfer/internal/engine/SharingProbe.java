package org.enablegrid.transfer.internal.engine;

import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.FilePath;

/** Makes a name beside a copy for a moment, and sees whether it shows beside the source. */
public final class SharingProbe {
  private static final String PREFIX = ".egrid-probe-";

  private final Job job;
  private final Loop loop;

  SharingProbe(Job job) {
    this.job = job;
    this.loop = job.coordinator.loop();
  }

  /**
   * The directory that holds the probe for a file which is itself a source. Its name is known
   * beforehand, so that a grant need not cover the file's neighbours.
   */
  public static FilePath holderFor(FilePath sourceName) {
    return FilePath.of(PREFIX + UUID.nameUUIDFromBytes(sourceName.toBytes()));
  }

  static boolean isProbe(FilePath directory) {
    return directory.name().toString().startsWith(PREFIX);
  }

  /** Whether the job's source and copy lie in one directory. */
  CompletableFuture<Boolean> run() {
    FilePath source = job.route.sourcePath();
    FilePath holder = job.parent == null ? holderFor(source.name()) : FilePath.ROOT;
    FilePath name = holder.resolve(FilePath.of(PREFIX + UUID.randomUUID()));
    FilePath marker = job.route.targetPath().parent().resolve(name);
    FilePath mirror = source.parent().resolve(name);
    return job.sink()
        .createDirectories(marker)
        .thenComposeAsync(
            made -> {
              CompletableFuture<Boolean> seen =
                  whileActive(() -> job.route.source().stat(mirror)).thenApply(Optional::isPresent);
              return seen.handle((shared, failure) -> marker)
                  .thenComposeAsync(this::delete, loop)
                  .thenComposeAsync(deleted -> holder.isRoot() ? seen : tidy(marker, seen), loop);
            },
            loop);
  }

  /** The holder stays if it has another run's probe in it. */
  private CompletableFuture<Boolean> tidy(FilePath marker, CompletableFuture<Boolean> seen) {
    return delete(marker.parent()).handle((deleted, failure) -> seen).thenCompose(same -> same);
  }

  private CompletableFuture<Void> delete(FilePath path) {
    return whileActive(() -> job.sink().delete(path, false));
  }

  private <T> CompletableFuture<T> whileActive(Supplier<CompletableFuture<T>> call) {
    return job.coordinator.isStopped() ? new CompletableFuture<>() : call.get();
  }
}
