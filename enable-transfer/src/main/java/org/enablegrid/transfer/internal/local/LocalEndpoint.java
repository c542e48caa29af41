package org.enablegrid.transfer.internal.local;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.sweep.Sweepable;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** A storage in this process, as one transfer's source or sink. It leaves the storage open. */
public final class LocalEndpoint implements Endpoint {
  private static final int SETUID = 04000;

  private final Disk disk;
  private final Handles handles;
  private final ReadQueue reads;
  private final Destination destination;
  private final FileOperations operations;
  private long filesOpened;

  public LocalEndpoint(Disk disk, ReadPace pace, Owners owners, Writer writer) {
    this.disk = disk;
    this.handles = new Handles(disk);
    this.reads = new ReadQueue(disk.loop(), pace, disk.oversight().rate());
    this.destination = new Destination(disk, handles, owners, writer);
    this.operations = new FileOperations(disk, handles);
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    return new LocalListing(
        disk, handles, new TreeWalker(disk.storage(), roots, depth), new Witnessed(roots, events));
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    return source(new FileReader(disk, file, null), events);
  }

  @Override
  public SourceFile readArriving(FileInfo file, SourceFile.Events events) {
    return new RelayedFile(
        disk,
        destination.owners,
        file,
        events,
        (arriving, relay) -> source(new FileReader(disk, file, arriving), relay));
  }

  private SourceFile source(FileReader reader, SourceFile.Events events) {
    return new LocalSourceFile(disk, handles, reads, filesOpened++, reader, events);
  }

  @Override
  public SinkFile write(Placement asked, SinkFile.Events events) {
    FileInfo info = asked.info();
    // A copy belongs to whoever runs us, so set-id bits would hand out that user's rights.
    int mode = info.mode() & (info.kind() == FileInfo.Kind.DIRECTORY ? ~SETUID : 0777);
    Placement placement = new Placement(info.withMode(mode), asked.ifExists(), asked.claim());
    return switch (info.kind()) {
      case FILE -> new LocalFile(destination, placement, events).open();
      case LINK -> new LocalLink(destination, placement, events).open();
      case DIRECTORY -> new LocalDirectory(destination, placement, events).openAsParent();
      case SPECIAL -> throw new IllegalArgumentException(info.path() + " is a special file");
    };
  }

  @Override
  public SinkFile join(FileInfo file, String mark, SinkFile.Events events) {
    return new LocalJoin(destination, file, mark, events);
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return counted(Oversight.Deed.STAT, path, () -> disk.storage().stat(path));
  }

  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    return counted(
            Oversight.Deed.DELETE,
            path,
            () -> {
              destination.owners.displaceDisconnected(path);
              operations.delete(path, recursive);
              return true;
            })
        .thenAccept(deleted -> {});
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    return counted(
            Oversight.Deed.MKDIR,
            path,
            () -> FileOperations.createDirectories(disk.storage(), path))
        .thenAccept(isNew -> {});
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return counted(Oversight.Deed.CHECKSUM, path, () -> operations.checksum(path, algorithm));
  }

  private <T> CompletableFuture<T> counted(
      Oversight.Deed deed, FilePath path, DiskPool.Task<T> task) {
    handles.opened();
    return disk.submit(task)
        .whenComplete(
            (value, thrown) -> {
              disk.report(deed, path, thrown == null ? null : Failures.from(thrown));
              handles.closed();
            });
  }

  /** Once it is closed: blocks to remove what was abandoned long ago where it has written. */
  public void sweep() {
    if (disk.storage() instanceof Sweepable storage) {
      destination.visited.sweep(storage);
    }
  }

  /** The caller has closed its listings and files. */
  @Override
  public CompletableFuture<Void> close() {
    destination.inflow.close();
    return handles.drain();
  }

  /** Tells the witness what a listing could not enter. */
  private final class Witnessed implements Listing.Events {
    private final List<FilePath> roots;
    private final Listing.Events events;

    Witnessed(List<FilePath> roots, Listing.Events events) {
      this.roots = roots;
      this.events = events;
    }

    @Override
    public void entry(int root, FileInfo info) {
      events.entry(root, info);
    }

    @Override
    public void unreadable(int root, FilePath path, TransferException failure) {
      disk.report(Oversight.Deed.LIST, roots.get(root), failure);
      events.unreadable(root, path, failure);
    }

    @Override
    public void listed() {
      events.listed();
    }

    @Override
    public void failed(TransferException failure) {
      events.failed(failure);
    }
  }
}
