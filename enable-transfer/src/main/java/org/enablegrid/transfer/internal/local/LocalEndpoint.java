package org.enablegrid.transfer.internal.local;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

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
    this.reads = new ReadQueue(disk.loop(), pace);
    this.destination = new Destination(disk, handles, owners, writer);
    this.operations = new FileOperations(disk, handles);
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    return new LocalListing(disk, handles, new TreeWalker(disk.storage(), roots, depth), events);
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
    return counted(() -> disk.storage().stat(path));
  }

  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    return counted(
            () -> {
              destination.owners.displaceDisconnected(path);
              operations.delete(path, recursive);
              return true;
            })
        .thenAccept(deleted -> {});
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    return counted(() -> FileOperations.createDirectories(disk.storage(), path))
        .thenAccept(isNew -> {});
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return counted(() -> operations.checksum(path, algorithm));
  }

  private <T> CompletableFuture<T> counted(DiskPool.Task<T> task) {
    handles.opened();
    return disk.submit(task).whenComplete((value, failure) -> handles.closed());
  }

  /** The caller has closed its listings and files. */
  @Override
  public CompletableFuture<Void> close() {
    return handles.drain();
  }
}
