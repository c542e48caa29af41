package org.enablegrid.transfer.internal.zerocopy;

import java.nio.channels.FileChannel;

/** An open file that can be sent with {@code sendfile}. */
public interface ChannelBacked {
  /**
   * The file's own channel, for positional reads and {@code transferTo}. Do not close it. Ask again
   * for each use, since a channel that an interrupt has closed is replaced.
   */
  FileChannel channel();
}
