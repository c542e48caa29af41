package org.enablegrid.transfer.internal.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A directory: made at once, and given its time and mode at the commit, when all in it has ended.
 */
final class LocalDirectory extends LocalEntry {
  private static final int OWNER_ALL = 0700;
  private static final Logger LOG = LoggerFactory.getLogger(LocalDirectory.class);

  private final CompletableFuture<Boolean> made = new CompletableFuture<>();
  private final Storage storage;
  private final @Nullable FileWriter claim;
  private boolean committing;
  private boolean flushing;

  LocalDirectory(Destination destination, Placement placement, Events events) {
    super(destination, placement, events);
    this.storage = destination.disk.storage();
    this.claim = placement.claim().isEmpty() ? null : newClaim();
  }

  /** A claim is a staged file, named after the job, that is never committed. */
  private FileWriter newClaim() {
    int job = Crc32c.of(UTF_8.encode(placement.claim()));
    FilePath path = info.path().resolve(FilePath.of(".egrid claim " + Integer.toHexString(job)));
    FileInfo file = FileInfo.of(path, FileInfo.Kind.FILE, 0, Instant.EPOCH, 0);
    String subject = info.path().isRoot() ? "the destination" : info.path().toString();
    return new FileWriter(destination.disk, destination.owners, destination.writer, file, subject);
  }

  SinkFile openAsParent() {
    SinkFile opened = open();
    destination.directoryOpened(info.path(), made);
    return opened;
  }

  @Override
  void begin(boolean parentIsNew) {
    runTask(
        this::make,
        isNew -> {
          if (isNew) {
            // Now, as this session may be lost, and the next will find the directory there.
            hasUnflushedName = false;
            flushing = true;
            destination.handles.opened();
            destination.flushName(info.path(), this::nameFlushed);
          }
          made.complete(isNew);
          events.wanted(List.of());
        });
  }

  private void nameFlushed(Optional<TransferException> failure) {
    destination.handles.closed();
    flushing = false;
    failure.ifPresentOrElse(this::fail, this::advanceIfIdle);
  }

  private boolean make() throws IOException {
    boolean isNew = !info.path().isRoot() && storage.createDirectory(info.path());
    if (isNew) {
      report(null);
    }
    hasUnflushedName = isNew;
    if (isNew ? isPrivate() : mayChange() && isReadOnly()) {
      // Private from the start, and writable by us until the end even if it is to be read-only.
      storage.setDirectoryAttributes(info.path(), info.modified(), info.mode() | OWNER_ALL);
    }
    try {
      if (claim != null) {
        claim.claim();
      }
    } catch (TransferException e) {
      if (e.code() == TransferException.Code.BUSY) {
        throw e;
      }
      LOG.debug("Going on without a claim, as there may be nothing to write", e);
    }
    return isNew;
  }

  /** As an earlier copy left it, which the source's mode today does not tell. */
  private boolean isReadOnly() throws IOException {
    return storage
        .stat(info.path())
        .filter(found -> (found.mode() & OWNER_ALL) != OWNER_ALL)
        .isPresent();
  }

  private boolean isPrivate() {
    return (info.mode() & 055) != 055;
  }

  private boolean mayChange() {
    return !info.path().isRoot() && destination.existing().mayReplace(placement);
  }

  @Override
  public void commit(int wholeCrc) {
    committing = true;
    advanceIfIdle();
  }

  @Override
  void advance() {
    if (committing && !flushing) {
      boolean isNew = made.join();
      runTask(
          () -> {
            if (claim != null) {
              claim.close(true);
            }
            if (isNew || mayChange()) {
              storage.setDirectoryAttributes(info.path(), info.modified(), info.mode());
            }
            return isNew ? FileResult.Outcome.COPIED : FileResult.Outcome.UP_TO_DATE;
          },
          this::end);
    }
  }

  @Override
  void fail(TransferException failure) {
    made.completeExceptionally(failure);
    super.fail(failure);
  }

  @Override
  Optional<Closeable> release(boolean discard) {
    made.completeExceptionally(
        new TransferException(TransferException.Code.CANCELLED, info.path() + " was not made"));
    destination.directoryClosed(info.path(), made);
    return Optional.ofNullable(claim).map(writer -> () -> writer.close(true));
  }
}
