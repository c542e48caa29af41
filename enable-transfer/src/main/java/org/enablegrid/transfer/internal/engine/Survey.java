package org.enablegrid.transfer.internal.engine;

import java.net.URI;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.enablegrid.transfer.internal.endpoint.FilePaths;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/** Lists a whole source and then its destination, to find what only the destination has. */
final class Survey implements Listing.Events {
  private static final int REQUEST_BATCH = 1024;
  private static final int MAX_LANDMARKS = 1000;

  private final Coordinator coordinator;
  private final Route top;
  private final Runnable done;
  private final PathHashes inSource = new PathHashes();

  /**
   * The source's first entries by their versions, to know it again inside the destination. Its top
   * alone would not do, as that gets a new version with each file that is added.
   */
  private final Map<Long, FilePath> landmarks = new HashMap<>();

  /** A sync must clear a file out of a directory's way; a check calls the two different. */
  private final boolean kindsCount;

  private final Map<FilePath, FileInfo> extras = new LinkedHashMap<>();
  private final Map<FilePath, FileInfo> readOnly = new HashMap<>();

  /**
   * The versions of the source's files, where links are followed, as one may lead into the
   * destination.
   */
  private final PathHashes linkedVersions = new PathHashes();

  private final Set<FilePath> holders = new HashSet<>();
  private @Nullable Listing listing;
  private boolean sourceIsDirectory;
  private @Nullable TransferException gap;
  private boolean atTarget;
  private long entries;
  private long sourceFiles;
  private long targetFiles;

  Survey(Coordinator coordinator, Route top, Runnable done) {
    this.coordinator = coordinator;
    this.top = top;
    this.done = done;
    this.kindsCount = coordinator.request().operation() == TransferRequest.Operation.SYNC;
  }

  /** Begins the listing of the current side, or begins it again after an outage. */
  void start() {
    extras.clear();
    targetFiles = 0;
    listing =
        atTarget
            ? top.target().sink().list(List.of(top.targetPath()), Listing.MAX_DEPTH, this)
            : top.source().list(List.of(top.sourcePath()), Listing.MAX_DEPTH, this);
    listing.request(4 * Coordinator.MAX_ACTIVE_ENTRIES);
  }

  @Override
  public void entry(int root, FileInfo info) {
    heard();
    boolean directory = info.kind() == FileInfo.Kind.DIRECTORY;
    if (atTarget) {
      targetEntry(info, directory);
      return;
    }
    if (info.path().isRoot() && directory) {
      sourceIsDirectory = true;
    }
    if (kindsCount && info.version() != 0 && landmarks.size() < MAX_LANDMARKS) {
      landmarks.put(info.version(), info.path());
    }
    if (kindsCount && info.version() != 0 && coordinator.request().selection().followLinks()) {
      linkedVersions.add(versionOf(info), false);
    }
    inSource.add(info.path(), directory && kindsCount);
    sourceFiles += directory ? 0 : 1;
  }

  private void targetEntry(FileInfo info, boolean directory) {
    FilePath path = info.path();
    if (directory && (info.mode() & 0200) == 0) {
      readOnly.put(path, info);
    }
    if (path.isRoot()) {
      return;
    }
    if (showsSourceInside(info) || isSourceByUrl(path)) {
      coordinator.stop(
          new TransferException(
              TransferException.Code.INVALID,
              top.sourceLocation()
                  + " lies inside the destination, and would be deleted; choose another destination"));
      return;
    }
    targetFiles += directory ? 0 : 1;
    if (extras.containsKey(path.parent())) {
      holders.add(path.parent());
    }
    if (!inSource.contains(path, directory && kindsCount)
        && !linkedVersions.contains(versionOf(info), false)
        && !mayBeHiddenInSource(path)
        && coordinator.filter().takes(path, info)) {
      extras.put(path, info);
    } else {
      keepAbove(path);
    }
  }

  private static FilePath versionOf(FileInfo info) {
    return FilePath.of(Long.toString(info.version()));
  }

  /** Whether one of the source's entries is here again, with its path below some directory. */
  private boolean showsSourceInside(FileInfo info) {
    FilePath inner = landmarks.get(info.version());
    if (inner == null) {
      return false;
    }
    FilePath outer = info.path();
    for (int names = FilePaths.depth(inner); names > 0 && !outer.isRoot(); names--) {
      outer = outer.parent();
    }
    return !outer.isRoot() && FilePaths.below(outer, info.path()).equals(inner);
  }

  /** SFTP, FTP and some web servers give no versions, so there only the URLs can tell. */
  private boolean isSourceByUrl(FilePath path) {
    Location source = top.sourceLocation();
    return kindsCount
        && source.server().isPresent()
        && hostOf(source).equals(hostOf(top.targetLocation()))
        && source.sitePath().equals(top.to(path).targetLocation().sitePath());
  }

  /** Without scheme, user and port, as one host often shows its files by several doors. */
  private static Optional<String> hostOf(Location location) {
    return location
        .server()
        .map(URI::getRawAuthority)
        .map(authority -> authority.replaceAll("^.*@|:\\d*$", "").toLowerCase(Locale.ROOT));
  }

  private boolean mayBeHiddenInSource(FilePath path) {
    return top.source().hidesDotNames() && ("/" + path).contains("/.");
  }

  private void keepAbove(FilePath path) {
    FilePath above = path.parent();
    while (extras.remove(above) != null) {
      above = above.parent();
    }
  }

  @Override
  public void unreadable(int root, FilePath path, TransferException failure) {
    heard();
    if (coordinator.filter().excludesTree(path)) {
      // A link that cannot be followed has no entry, yet its name is taken.
      inSource.add(path, false);
    } else if (gap == null
        && !(path.isRoot() && failure.code() == TransferException.Code.NOT_FOUND)) {
      gap = failure;
    } else if (!atTarget && path.isRoot()) {
      sourceIsDirectory = false;
    }
  }

  private void heard() {
    if ((atTarget ? top.target().location() : top.item().location()).localPath().isEmpty()) {
      coordinator.backoff().answered();
    }
    if (++entries % REQUEST_BATCH == 0 && listing != null) {
      listing.request(REQUEST_BATCH);
    }
  }

  @Override
  public void listed() {
    listing = null;
    if (atTarget || !sourceIsDirectory || gap != null) {
      done.run();
    } else {
      atTarget = true;
      start();
    }
  }

  @Override
  public void failed(TransferException failure) {
    listing = null;
    coordinator.retryOrStop(failure, this::start);
  }

  void close() {
    if (listing != null) {
      listing.close();
      listing = null;
    }
  }

  /** Why one of the listings is not complete; then no entry can be called extra. */
  Optional<TransferException> gap() {
    return Optional.ofNullable(gap);
  }

  /**
   * What the selection covers and the source lacks, without directories that hold anything else.
   */
  Collection<FileInfo> extras() {
    return extras.values();
  }

  /** The destination's directories that their owner may not change. */
  Collection<FileInfo> readOnlyDirectories() {
    return readOnly.values();
  }

  /** A directory that holds anything is reported through that. */
  boolean isWorthNaming(FileInfo extra) {
    return !holders.contains(extra.path());
  }

  long sourceFiles() {
    return sourceFiles;
  }

  long targetFiles() {
    return targetFiles;
  }
}
