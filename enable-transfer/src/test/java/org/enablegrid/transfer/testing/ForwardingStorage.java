package org.enablegrid.transfer.testing;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.storage.JoinedFile;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.storage.StagedFile;
import org.enablegrid.transfer.storage.Storage;

/**
 * Passes every call on. Override {@link #open} or {@link #stage} to wrap files in a {@link
 * ForwardingReadableFile} or {@link ForwardingStagedFile}.
 */
public class ForwardingStorage implements Storage {
  protected final Storage delegate;

  public ForwardingStorage(Storage delegate) {
    this.delegate = delegate;
  }

  @Override
  public Optional<FileInfo> stat(FilePath path) throws IOException {
    return delegate.stat(path);
  }

  @Override
  public DirectoryReader list(FilePath directory) throws IOException {
    return delegate.list(directory);
  }

  @Override
  public ReadableFile open(FilePath path) throws IOException {
    return delegate.open(path);
  }

  @Override
  public StagedFile stage(FilePath path) throws IOException {
    return delegate.stage(path);
  }

  @Override
  public JoinedFile join(FilePath path) throws IOException {
    return delegate.join(path);
  }

  @Override
  public Optional<byte[]> readJournal(FilePath path) throws IOException {
    return delegate.readJournal(path);
  }

  @Override
  public boolean createDirectory(FilePath path) throws IOException {
    return delegate.createDirectory(path);
  }

  @Override
  public void createLink(FilePath path, byte[] target, Instant modified) throws IOException {
    delegate.createLink(path, target, modified);
  }

  @Override
  public void setDirectoryAttributes(FilePath directory, Instant modified, int mode)
      throws IOException {
    delegate.setDirectoryAttributes(directory, modified, mode);
  }

  @Override
  public void flushDirectory(FilePath directory) throws IOException {
    delegate.flushDirectory(directory);
  }

  @Override
  public void delete(FilePath path) throws IOException {
    delegate.delete(path);
  }

  @Override
  public void move(FilePath from, FilePath to, boolean replace) throws IOException {
    delegate.move(from, to, replace);
  }

  @Override
  public Duration timePrecision(FilePath directory) throws IOException {
    return delegate.timePrecision(directory);
  }

  @Override
  public OptionalLong freeBytes(FilePath directory) throws IOException {
    return delegate.freeBytes(directory);
  }

  @Override
  public void close() throws IOException {
    delegate.close();
  }
}
