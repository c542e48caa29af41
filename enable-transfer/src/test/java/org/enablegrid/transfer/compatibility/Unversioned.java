package org.enablegrid.transfer.compatibility;

import java.io.IOException;
import java.util.Optional;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.storage.Storage;
import org.enablegrid.transfer.testing.ForwardingStorage;

/** Gives every file version 0, as a version comes from an inode and differs in each run. */
final class Unversioned extends ForwardingStorage {
  Unversioned(Storage delegate) {
    super(delegate);
  }

  @Override
  public Optional<FileInfo> stat(FilePath path) throws IOException {
    return delegate.stat(path).map(info -> info.withVersion(0));
  }

  @Override
  public DirectoryReader list(FilePath directory) throws IOException {
    DirectoryReader entries = delegate.list(directory);
    return new DirectoryReader() {
      @Override
      public FileInfo next() throws IOException {
        FileInfo info = entries.next();
        return info == null ? null : info.withVersion(0);
      }

      @Override
      public void close() throws IOException {
        entries.close();
      }
    };
  }
}
