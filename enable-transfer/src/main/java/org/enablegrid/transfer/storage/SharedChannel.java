package org.enablegrid.transfer.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;

/** A channel that outlives interrupts: the JDK closes it for all when one user is interrupted. */
final class SharedChannel implements Closeable {
  /** Opens the same file again, or fails. */
  interface Opener {
    FileChannel reopen() throws IOException;
  }

  private final Opener opener;
  private volatile FileChannel channel;
  private volatile boolean closed;

  SharedChannel(FileChannel channel, Opener opener) {
    this.channel = channel;
    this.opener = opener;
  }

  int read(ByteBuffer into, long offset) throws IOException {
    int start = into.position();
    while (true) {
      try {
        return get().read(into, offset);
      } catch (ClosedChannelException e) {
        throwIfStopped(e);
        into.position(start);
      }
    }
  }

  void write(ByteBuffer from, long offset) throws IOException {
    long shift = offset - from.position();
    while (from.hasRemaining()) {
      try {
        get().write(from, shift + from.position());
      } catch (ClosedChannelException e) {
        throwIfStopped(e);
      }
    }
  }

  long sizeBytes() throws IOException {
    while (true) {
      try {
        return get().size();
      } catch (ClosedChannelException e) {
        throwIfStopped(e);
      }
    }
  }

  void force(boolean withAttributes) throws IOException {
    while (true) {
      try {
        get().force(withAttributes);
        return;
      } catch (ClosedChannelException e) {
        throwIfStopped(e);
      }
    }
  }

  /** The channel, opened again if need be. */
  FileChannel get() throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new ClosedChannelException();
    }
    FileChannel current = channel;
    return current.isOpen() ? current : reopen();
  }

  /** As {@link #get}, but a failure shows when the channel is used. */
  FileChannel getOrClosed() {
    try {
      return get();
    } catch (IOException e) {
      return channel;
    }
  }

  boolean isClosed() {
    return closed;
  }

  private synchronized FileChannel reopen() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (!channel.isOpen()) {
      // Waits for the interrupter to finish closing, which would drop a lock taken before that.
      channel.close();
      channel = opener.reopen();
    }
    return channel;
  }

  private void throwIfStopped(ClosedChannelException e) throws ClosedChannelException {
    if (closed || Thread.currentThread().isInterrupted()) {
      throw e;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    channel.close();
  }
}
