package org.enablegrid.transfer.testing;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import org.enablegrid.transfer.storage.StagedFile;

/** Passes every call on. Override one to inject a fault. */
public class ForwardingStagedFile implements StagedFile {
  protected final StagedFile delegate;

  public ForwardingStagedFile(StagedFile delegate) {
    this.delegate = delegate;
  }

  @Override
  public int read(ByteBuffer into, long offset) throws IOException {
    return delegate.read(into, offset);
  }

  @Override
  public long sizeBytes() throws IOException {
    return delegate.sizeBytes();
  }

  @Override
  public void write(ByteBuffer from, long offset) throws IOException {
    delegate.write(from, offset);
  }

  @Override
  public void flush() throws IOException {
    delegate.flush();
  }

  @Override
  public void writeJournal(byte[] journal) throws IOException {
    delegate.writeJournal(journal);
  }

  @Override
  public void commit(long sizeBytes, Instant modified, int mode, boolean replace)
      throws IOException {
    delegate.commit(sizeBytes, modified, mode, replace);
  }

  @Override
  public void abort() throws IOException {
    delegate.abort();
  }

  @Override
  public void close() throws IOException {
    delegate.close();
  }
}
