package org.enablegrid.transfer.internal.remote.foreign;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/**
 * Lists trees, depth first and by name, from a server that lists one directory at a time. The next
 * few directories are asked for ahead, so that each does not cost a round trip. Lives on the loop.
 */
public final class TreeListing implements Listing {
  private static final int DIRECTORIES_AHEAD = 8;

  /** Called on the loop. */
  public interface Directories {
    CompletableFuture<Optional<FileInfo>> stat(FilePath path);

    /** The entries of a directory, whose paths are their names. */
    CompletableFuture<List<FileInfo>> children(FilePath directory);
  }

  private static final class Level {
    final ArrayDeque<FileInfo> entries = new ArrayDeque<>();
    final ArrayDeque<FilePath> unasked = new ArrayDeque<>();
    final ArrayDeque<CompletableFuture<List<FileInfo>>> asked = new ArrayDeque<>();
  }

  private final Loop loop;
  private final Directories server;
  private final List<FilePath> roots;
  private final int depth;
  private final Events events;
  private final ArrayDeque<Level> levels = new ArrayDeque<>();
  private int root = -1;
  private long allowed;
  private boolean waiting;
  private boolean closed;

  public TreeListing(
      Loop loop, Directories server, List<FilePath> roots, int depth, Events events) {
    this.loop = loop;
    this.server = server;
    this.roots = roots;
    this.depth = Math.min(depth, MAX_DEPTH);
    this.events = events;
  }

  @Override
  public void request(int entries) {
    if (allowed <= 0) {
      loop.execute(this::advance);
    }
    allowed += entries;
  }

  private void advance() {
    while (!closed && !waiting && allowed > 0) {
      Level level = levels.peek();
      if (level == null) {
        nextRoot();
      } else if (level.entries.isEmpty()) {
        levels.pop();
      } else {
        nextEntry(level);
      }
    }
  }

  private void nextRoot() {
    if (++root == roots.size()) {
      closed = true;
      events.listed();
      return;
    }
    FilePath path = roots.get(root);
    await(
        server.stat(path),
        FilePath.ROOT,
        found -> {
          if (found.isEmpty()) {
            unreadable(FilePath.ROOT, Failures.notFound(path));
            return;
          }
          if (isEntered(found.get())) {
            enter(FilePath.ROOT, server.children(path));
          }
          allowed--;
          events.entry(root, found.get().withPath(FilePath.ROOT));
        });
  }

  private void nextEntry(Level level) {
    FileInfo info = level.entries.remove();
    if (isEntered(info)) {
      askAhead(level);
      enter(info.path(), level.asked.remove());
    }
    allowed--;
    events.entry(root, info);
  }

  private boolean isEntered(FileInfo info) {
    return info.kind() == FileInfo.Kind.DIRECTORY && levels.size() < depth;
  }

  private void askAhead(Level level) {
    while (level.asked.size() < DIRECTORIES_AHEAD && !level.unasked.isEmpty()) {
      level.asked.add(server.children(roots.get(root).resolve(level.unasked.remove())));
    }
  }

  private void enter(FilePath relative, CompletableFuture<List<FileInfo>> children) {
    await(
        children.thenApplyAsync(entries -> levelOf(relative, entries), loop),
        relative,
        levels::push);
  }

  private Level levelOf(FilePath relative, List<FileInfo> entries) {
    FilePath directory = roots.get(root).resolve(relative);
    if (levels.size() == MAX_DEPTH - 1) {
      throw new IllegalArgumentException(
          directory + " lies " + MAX_DEPTH + " directories deep; copy it on its own");
    }
    Map<FilePath, FileInfo> byName = new TreeMap<>();
    entries.stream()
        .filter(info -> !info.path().isRoot())
        .forEach(info -> byName.put(directory.resolve(info.path().name()), info));
    Level level = new Level();
    for (FileInfo info : byName.values()) {
      FilePath path = relative.resolve(info.path().name());
      level.entries.add(info.withPath(path));
      if (info.kind() == FileInfo.Kind.DIRECTORY) {
        level.unasked.add(path);
      }
    }
    return level;
  }

  private <T> void await(CompletableFuture<T> answer, FilePath relative, Consumer<T> next) {
    waiting = true;
    loop.when(
        answer,
        value -> proceed(() -> next.accept(value)),
        failure -> proceed(() -> unreadable(relative, failure)));
  }

  private void proceed(Runnable step) {
    waiting = false;
    if (!closed) {
      step.run();
      advance();
    }
  }

  private void unreadable(FilePath relative, TransferException failure) {
    switch (failure.code()) {
      case UNREACHABLE, UNAUTHENTICATED, INCOMPATIBLE, INTERNAL -> {
        closed = true;
        events.failed(failure);
      }
      default -> {
        allowed--;
        events.unreadable(root, relative, failure);
      }
    }
  }

  @Override
  public void close() {
    closed = true;
  }
}
