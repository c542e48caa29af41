package org.enablegrid.transfer.testing;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.enablegrid.transfer.storage.ReadableFile;

/** Passes every call on. It offers no channel, so that no read can go around it. */
public class ForwardingReadableFile implements ReadableFile {
  protected final ReadableFile delegate;

  public ForwardingReadableFile(ReadableFile delegate) {
    this.delegate = delegate;
  }

  @Override
  public int read(ByteBuffer into, long offset) throws IOException {
    return delegate.read(into, offset);
  }

  @Override
  public void close() throws IOException {
    delegate.close();
  }
}
