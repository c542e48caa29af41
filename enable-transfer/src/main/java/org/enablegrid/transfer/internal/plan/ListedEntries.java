package org.enablegrid.transfer.internal.plan;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Carries a listing from the loop to a caller's thread. */
final class ListedEntries implements Listing.Events {
  private record Item(@Nullable FileInfo info, @Nullable TransferException failure, boolean last) {}

  private final BlockingQueue<Item> items = new LinkedBlockingQueue<>();
  private final Location location;
  private final FilePath name;

  ListedEntries(Location location, FilePath name) {
    this.location = location;
    this.name = name;
  }

  @Override
  public void entry(int root, FileInfo info) {
    boolean listedDirectory = info.path().isRoot() && info.kind() == FileInfo.Kind.DIRECTORY;
    items.add(
        new Item(
            listedDirectory ? null : info.path().isRoot() ? info.withPath(name) : info,
            null,
            false));
  }

  @Override
  public void unreadable(int root, FilePath path, TransferException failure) {
    boolean missing = path.isRoot() && failure.code() == TransferException.Code.NOT_FOUND;
    items.add(new Item(null, missing ? Failures.notFound(location) : failure, false));
  }

  @Override
  public void listed() {
    items.add(new Item(null, null, true));
  }

  @Override
  public void failed(TransferException failure) {
    items.add(new Item(null, failure, true));
  }

  /** Blocks to the end of the listing, and then throws the first failure that it met. */
  void drain(Consumer<FileInfo> consumer, int batchEntries, Runnable batchTaken)
      throws TransferException {
    TransferException first = null;
    try {
      for (long count = 1; ; count++) {
        Item item = items.take();
        first = first == null ? item.failure : first;
        if (item.last) {
          break;
        }
        if (item.info != null) {
          consumer.accept(item.info);
        }
        if (count % batchEntries == 0) {
          batchTaken.run();
        }
      }
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    }
    if (first != null) {
      throw first;
    }
  }
}
