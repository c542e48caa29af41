package org.enablegrid.transfer.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.enablegrid.transfer.internal.endpoint.FilePaths;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** A source in which each link shows as what it leads to. */
final class FollowedLinks extends SourceView {
  /** Each nested link to a directory takes a listing, and a session has eight. */
  private static final int MAX_LISTINGS = 8;

  /** Any of these may be a link that is being looked up, in each of the listings. */
  private static final int WINDOW_ENTRIES = 2000;

  private final Loop loop;
  private final LinkResolver resolver;

  /** Where the links seen so far lead. */
  private final Map<FilePath, FilePath> targets = new HashMap<>();

  FollowedLinks(Origin origin, Loop loop, BooleanSupplier stopped) {
    super(origin.source());
    this.loop = loop;
    this.resolver = new LinkResolver(origin, loop, stopped);
  }

  @Override
  FilePath real(FilePath path) {
    FilePath link = FilePaths.nearestIn(targets.keySet(), path);
    return link == null
        ? path
        : requireNonNull(targets.get(link)).resolve(FilePaths.below(link, path));
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return resolver
        .resolve(path)
        .thenApply(
            found -> {
              if (!found.path().equals(real(path))) {
                targets.put(path, found.path());
              }
              return Optional.of(found.withPath(path));
            });
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    return new Followed(roots, depth, events);
  }

  /** A listed entry. A link is looked up as it arrives, so that links cost no round trip each. */
  private static final class Slot {
    SplicedListing.Entry entry;
    @Nullable FilePath link;
    @Nullable FileInfo target;

    Slot(SplicedListing.Entry entry) {
      this.entry = entry;
    }

    boolean isPending() {
      return link != null && target == null && entry.failure() == null;
    }
  }

  /**
   * A listing under way.
   *
   * @param via the link whose directory it lists, with its path as shown; null for the outermost
   */
  private record Level(SplicedListing.Feed<Slot> feed, @Nullable Slot via) {}

  private final class Followed extends SplicedListing {
    private final List<FilePath> roots;
    private final int depth;
    private final ArrayDeque<Level> levels = new ArrayDeque<>();

    Followed(List<FilePath> roots, int depth, Listing.Events events) {
      super(loop, events);
      this.roots = roots;
      this.depth = depth;
      enter(roots.stream().map(FollowedLinks.this::real).toList(), null);
    }

    private void enter(List<FilePath> real, @Nullable Slot via) {
      Feed<Slot> feed =
          new Feed<>(source, real, depth, WINDOW_ENTRIES, entry -> arrived(real, entry));
      levels.push(new Level(feed, via));
    }

    private Slot arrived(List<FilePath> real, Entry entry) {
      Slot slot = new Slot(entry);
      FileInfo info = entry.info();
      if (info != null && info.kind() == FileInfo.Kind.LINK) {
        FilePath link = real.get(entry.root()).resolve(entry.path());
        slot.link = link;
        await(
            resolver.follow(info.withPath(link)),
            target -> slot.target = target,
            failure -> slot.entry = new Entry(entry.root(), entry.path(), null, failure));
      }
      return slot;
    }

    @Override
    boolean step() {
      Level level = levels.peek();
      if (level == null) {
        end();
        return false;
      } else if (level.feed.isDrained()) {
        levels.pop();
        return true;
      }
      Slot slot = level.feed.peek();
      if (slot == null || slot.isPending()) {
        return false;
      }
      level.feed.pop();
      Entry outer = level.via == null ? slot.entry : level.via.entry;
      try {
        if (level.via != null) {
          FilePath path = outer.path().resolve(slot.entry.path());
          slot.entry = new Entry(outer.root(), path, slot.entry.info(), slot.entry.failure());
        }
        show(slot, roots.get(outer.root()).resolve(slot.entry.path()));
      } catch (IllegalArgumentException e) {
        emit(new Entry(outer.root(), outer.path(), null, FilePaths.tooLong(outer.path())));
      }
      return true;
    }

    private void show(Slot slot, FilePath shown) {
      Entry entry = slot.entry;
      FileInfo target = slot.target;
      if (target == null) {
        emit(entry);
        return;
      }
      targets.put(shown, target.path());
      if (target.kind() != FileInfo.Kind.DIRECTORY || depth == 0) {
        emit(new Entry(entry.root(), entry.path(), target, null));
      } else if (holds(target, slot)
          || levels.stream().anyMatch(level -> holds(target, level.via))) {
        refuse(entry, shown + " leads to a directory that holds it; exclude the link");
      } else if (levels.size() == MAX_LISTINGS) {
        refuse(
            entry,
            shown + " lies behind " + (MAX_LISTINGS - 1) + " other links; copy it on its own");
      } else {
        enter(List.of(target.path()), slot);
      }
    }

    private boolean holds(FileInfo directory, @Nullable Slot slot) {
      return slot != null && requireNonNull(slot.link).startsWith(directory.path());
    }

    private void refuse(Entry entry, String message) {
      TransferException failure = new TransferException(TransferException.Code.INVALID, message);
      emit(new Entry(entry.root(), entry.path(), null, failure));
    }
  }
}
