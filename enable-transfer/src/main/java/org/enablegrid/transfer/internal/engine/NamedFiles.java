package org.enablegrid.transfer.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.FilePaths;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * A tree of which only some paths show, with the directories above them. No other directory is
 * read, so naming ten files of ten million is quick.
 */
final class NamedFiles extends SourceView {
  /** The paths and directories looked up at once. */
  private static final int BATCH_ENTRIES = 4096;

  private final Loop loop;
  private final List<FilePath> paths;

  /**
   * @param paths relative to the one root that will be listed; sorted, and none inside another
   */
  NamedFiles(Endpoint source, Loop loop, List<FilePath> paths) {
    super(source);
    this.loop = loop;
    this.paths = paths;
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    return new Pruned(roots.get(0), depth, events);
  }

  private final class Pruned extends SplicedListing {
    private final FilePath top;
    private final int depth;
    private final List<FilePath> batch = new ArrayList<>();
    private final Map<FilePath, Entry> above = new HashMap<>();
    private @Nullable Feed<Entry> feed;
    private int next;
    private int lookups;

    /** The innermost directory that has been emitted. */
    private @Nullable FilePath entered;

    Pruned(FilePath top, int depth, Listing.Events events) {
      super(loop, events);
      this.top = top;
      this.depth = depth;
    }

    @Override
    boolean step() {
      if (lookups > 0) {
        return false;
      } else if (batch.isEmpty()) {
        beginBatch();
      } else if (feed == null) {
        List<FilePath> roots = batch.stream().map(top::resolve).toList();
        feed = new Feed<>(source, roots, depth, Coordinator.MAX_ACTIVE_ENTRIES, entry -> entry);
      } else if (feed.isDrained()) {
        feed = null;
        batch.clear();
      } else {
        Entry entry = feed.peek();
        if (entry == null) {
          return false;
        }
        if (pass(entry)) {
          feed.pop();
        }
      }
      return true;
    }

    private void beginBatch() {
      if (next == paths.size()) {
        end();
        return;
      }
      above.clear();
      int bytes = 0;
      while (next < paths.size()
          && bytes < Listing.FULL_ROOTS_BYTES
          && batch.size() + lookups < BATCH_ENTRIES) {
        FilePath path = paths.get(next++);
        int length = top.toBytes().length + 1 + path.toBytes().length;
        if (length > FilePath.MAX_BYTES) {
          emit(new Entry(0, path, null, FilePaths.tooLong(top)));
          return;
        }
        bytes += length + Integer.BYTES;
        batch.add(path);
        for (FilePath at = path.parent(); !above.containsKey(at); at = at.parent()) {
          lookUp(at);
        }
      }
    }

    private void lookUp(FilePath directory) {
      FilePath path = top.resolve(directory);
      above.put(directory, new Entry(0, directory, null, Failures.notFound(path)));
      lookups++;
      await(
          source.stat(path),
          found -> {
            lookups--;
            found.ifPresent(info -> above.put(directory, new Entry(0, directory, info, null)));
          },
          failure -> {
            lookups--;
            above.put(directory, new Entry(0, directory, null, failure));
          });
    }

    /** Emits the entry and returns true, or first a directory above it. */
    private boolean pass(Entry entry) {
      FilePath named = batch.get(entry.root());
      Entry whole = requireNonNull(above.get(FilePath.ROOT));
      if (whole.info() != null && !isDirectory(whole) && named.equals(top.name())) {
        emit(whole);
        return true;
      }
      Entry directory = entry.info() == null ? null : outermostNotEntered(named);
      if (directory == null) {
        emit(placed(named, entry));
      } else if (isDirectory(directory)) {
        entered = directory.path();
        emit(directory);
        return false;
      } else if (entry.path().isRoot()) {
        TransferException failure = directory.failure();
        emit(new Entry(0, named, null, failure != null ? failure : Failures.notFound(named)));
      }
      return true;
    }

    private @Nullable Entry outermostNotEntered(FilePath named) {
      FilePath outermost = null;
      FilePath at = named;
      while (!at.isRoot() && (entered == null || !entered.startsWith(at.parent()))) {
        at = at.parent();
        outermost = at;
      }
      return outermost == null ? null : above.get(outermost);
    }
  }

  private static SplicedListing.Entry placed(FilePath named, SplicedListing.Entry entry) {
    return new SplicedListing.Entry(0, named.resolve(entry.path()), entry.info(), entry.failure());
  }

  private static boolean isDirectory(SplicedListing.Entry entry) {
    FileInfo info = entry.info();
    return info != null && info.kind() == FileInfo.Kind.DIRECTORY;
  }
}
