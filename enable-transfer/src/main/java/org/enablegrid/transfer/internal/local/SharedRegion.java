package org.enablegrid.transfer.internal.local;

import io.netty.channel.DefaultFileRegion;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.slf4j.LoggerFactory;

/** Part of a file for sendfile. Releasing it gives up a hold on the file, and does not close it. */
final class SharedRegion extends DefaultFileRegion {
  private final Closeable hold;

  SharedRegion(FileChannel file, Range range, Closeable hold) {
    super(file, range.offset(), range.length());
    this.hold = hold;
  }

  @Override
  protected void deallocate() {
    try {
      hold.close();
    } catch (IOException e) {
      LoggerFactory.getLogger(SharedRegion.class).debug("Could not close a file that was read", e);
    }
  }
}
