package org.enablegrid.transfer.internal.local;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;

/**
 * One version of a file, read from its staged copy while it arrives and then under its name.
 * Blocks.
 */
final class ArrivingFile implements ReadableFile {

  private final Storage storage;
  private final Owners owners;
  private final FileInfo info;
  private @Nullable ReadableFile committed;

  ArrivingFile(Storage storage, Owners owners, FileInfo info) {
    this.storage = storage;
    this.owners = owners;
    this.info = info;
  }

  /** The ranges that can be read now, in order. */
  List<Range> present() throws IOException {
    List<Range> staged =
        owners.ownerOf(info.path()).map(writer -> writer.written(info)).orElse(List.of());
    return staged.isEmpty() && isCommitted() ? List.of(new Range(0, info.sizeBytes())) : staged;
  }

  private boolean isCommitted() throws IOException {
    return storage
        .stat(info.path())
        .filter(
            found -> found.kind() == FileInfo.Kind.FILE && found.sizeBytes() == info.sizeBytes())
        .filter(
            found ->
                Duration.between(found.modified(), info.modified())
                        .abs()
                        .compareTo(ExistingFiles.COARSEST_PRECISION)
                    < 0)
        .isPresent();
  }

  @Override
  public int read(ByteBuffer into, long offset) throws IOException {
    FileWriter writer = owners.ownerOf(info.path()).orElse(null);
    int count = into.remaining();
    return writer != null && writer.readWritten(info, into, offset)
        ? count
        : committed().read(into, offset);
  }

  private synchronized ReadableFile committed() throws IOException {
    if (committed == null) {
      if (!isCommitted()) {
        throw notComing();
      }
      committed = storage.open(info.path());
    }
    return committed;
  }

  TransferException notComing() {
    return new TransferException(
        TransferException.Code.NOT_FOUND, info.path() + " is not here, nor on its way");
  }

  /** It opens again at the next read. */
  @Override
  public synchronized void close() throws IOException {
    ReadableFile open = committed;
    committed = null;
    if (open != null) {
      open.close();
    }
  }
}
