package org.enablegrid.transfer.internal.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * Follows links name by name, as the kernel does. Each step is an ordinary {@code stat}, so a site
 * need never follow a link itself, and its root and the token's rights hold as ever.
 */
final class LinkResolver {
  /** As Linux allows. */
  private static final int MAX_LINKS = 40;

  private final Origin origin;
  private final Loop loop;
  private final BooleanSupplier stopped;

  /** What lies on the way to targets, which many links share. */
  private final Map<FilePath, CompletableFuture<Optional<FileInfo>>> passed = new HashMap<>();

  LinkResolver(Origin origin, Loop loop, BooleanSupplier stopped) {
    this.origin = origin;
    this.loop = loop;
    this.stopped = stopped;
  }

  /** What a path leads to, under its real path. */
  CompletableFuture<FileInfo> resolve(FilePath path) {
    return new Trail(path, FilePath.ROOT, names(path.toBytes())).next();
  }

  /** What a link, under its real path, leads to. */
  CompletableFuture<FileInfo> follow(FileInfo link) {
    return new Trail(link.path(), link.path().parent(), List.of()).through(link);
  }

  /** Latin-1 keeps every byte. */
  private static List<String> names(byte[] path) {
    List<String> names = new ArrayList<>(List.of(new String(path, ISO_8859_1).split("/", -1)));
    names.removeIf(name -> name.isEmpty() || name.equals("."));
    return names;
  }

  private final class Trail {
    private final FilePath start;
    private final List<String> ahead;
    private FilePath at;
    private int links;

    Trail(FilePath start, FilePath at, List<String> ahead) {
      this.start = start;
      this.at = at;
      this.ahead = new ArrayList<>(ahead);
    }

    CompletableFuture<FileInfo> next() {
      while (!ahead.isEmpty() && ahead.get(0).equals("..")) {
        if (at.isRoot() && !origin.hostPath().equals(Optional.of(FilePath.ROOT))) {
          return leavesTheRoot();
        }
        ahead.remove(0);
        at = at.parent();
      }
      if (stopped.getAsBoolean()) {
        return refuse(TransferException.Code.CANCELLED, "was not followed, as the transfer ended");
      }
      FilePath path;
      try {
        path = ahead.isEmpty() ? at : at.resolve(FilePath.of(ahead.remove(0).getBytes(ISO_8859_1)));
      } catch (IllegalArgumentException e) {
        return CompletableFuture.failedFuture(e);
      }
      return (ahead.isEmpty() ? origin.source().stat(path) : onTheWay(path))
          .thenComposeAsync(found -> arrive(path, found.orElse(null)), loop);
    }

    private CompletableFuture<Optional<FileInfo>> onTheWay(FilePath path) {
      CompletableFuture<Optional<FileInfo>> known = passed.get(path);
      if (known == null || known.isCompletedExceptionally()) {
        known = origin.source().stat(path).exceptionallyCompose(thrown -> unseen(path, thrown));
        passed.put(path, known);
      }
      return known;
    }

    /** A token for one tree may not look at the directories above it. The last name decides. */
    private CompletableFuture<Optional<FileInfo>> unseen(FilePath path, Throwable thrown) {
      return Failures.from(thrown).code() == TransferException.Code.PERMISSION_DENIED
          ? CompletableFuture.completedFuture(
              Optional.of(FileInfo.of(path, FileInfo.Kind.DIRECTORY, 0, Instant.EPOCH, 0)))
          : CompletableFuture.failedFuture(thrown);
    }

    private CompletableFuture<FileInfo> arrive(FilePath path, @Nullable FileInfo found) {
      if (found != null && found.kind() == FileInfo.Kind.LINK) {
        return through(found);
      } else if (found != null && ahead.isEmpty()) {
        return CompletableFuture.completedFuture(found.withPath(path));
      } else if (found != null && found.kind() == FileInfo.Kind.DIRECTORY) {
        at = path;
        return next();
      }
      return refuse(TransferException.Code.NOT_FOUND, "leads to nothing; mend or exclude the link");
    }

    CompletableFuture<FileInfo> through(FileInfo link) {
      if (++links > MAX_LINKS) {
        return refuse(TransferException.Code.INVALID, "is a loop of links; mend or exclude it");
      }
      byte[] target = link.linkTarget();
      List<String> names = names(target);
      if (target.length > 0 && target[0] == '/') {
        List<String> root = origin.hostPath().map(path -> names(path.toBytes())).orElse(null);
        if (root == null || Collections.indexOfSubList(names, root) != 0) {
          return leavesTheRoot();
        }
        names = names.subList(root.size(), names.size());
        at = FilePath.ROOT;
      }
      ahead.addAll(0, names);
      return next();
    }

    private CompletableFuture<FileInfo> leavesTheRoot() {
      return refuse(
          TransferException.Code.PERMISSION_DENIED,
          "leads outside the root, or is absolute at a site; make it relative, or exclude it");
    }

    private CompletableFuture<FileInfo> refuse(TransferException.Code code, String problem) {
      return CompletableFuture.failedFuture(new TransferException(code, start + " " + problem));
    }
  }
}
