package org.enablegrid.transfer.internal.stream;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.enablegrid.transfer.model.ByteRange;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.RemoteFile;

/** A {@link RemoteFile}: the callers' side of a {@link Fetcher}. */
public final class OpenFile implements RemoteFile {
  private final Fetcher fetcher;
  private final FileInfo info;
  private final Runnable letGo;
  private final ReadAhead readAhead;
  private final Set<RangeList> lists = ConcurrentHashMap.newKeySet();
  private long position;

  /**
   * @param letGo stops the fetcher, and blocks until its connections are closed
   */
  public OpenFile(Fetcher fetcher, FileInfo info, Runnable letGo) {
    this.fetcher = fetcher;
    this.info = info;
    this.letGo = letGo;
    this.readAhead = new ReadAhead(fetcher, info.sizeBytes());
  }

  @Override
  public FileInfo info() {
    return info;
  }

  @Override
  public synchronized int read(ByteBuffer into) throws IOException {
    checkOpen();
    if (into.isReadOnly()) {
      throw new IllegalArgumentException("cannot read into a read-only buffer");
    }
    if (position >= info.sizeBytes()) {
      return into.hasRemaining() ? -1 : 0;
    }
    int length = (int) Math.min(into.remaining(), info.sizeBytes() - position);
    try {
      copy(into, length);
    } catch (IOException e) {
      readAhead.forget();
      throw e;
    }
    into.position(into.position() + length);
    position += length;
    readAhead.taken(length);
    return length;
  }

  private void copy(ByteBuffer into, int length) throws IOException {
    for (int done = 0; done < length; ) {
      Wanted chunk = readAhead.chunkAt(position + done, length - done);
      int start = (int) (position + done - chunk.range.offset());
      int count = (int) Math.min(length - done, chunk.range.length() - start);
      into.put(into.position() + done, chunk.await(), start, count);
      done += count;
    }
  }

  @Override
  public Ranges fetch(List<ByteRange> ranges) throws IOException {
    return start(checked(ranges));
  }

  @Override
  public Ranges fetchInstead(List<ByteRange> ranges) throws IOException {
    List<ByteRange> checked = checked(ranges);
    lists.forEach(RangeList::close);
    return start(checked);
  }

  private List<ByteRange> checked(List<ByteRange> ranges) throws IOException {
    checkOpen();
    List<ByteRange> copy = List.copyOf(ranges);
    for (ByteRange range : copy) {
      if (range.offset() + range.lengthBytes() > info.sizeBytes()) {
        throw new IllegalArgumentException(
            info.path()
                + " has "
                + info.sizeBytes()
                + " bytes, so not "
                + range.lengthBytes()
                + " at offset "
                + range.offset());
      }
    }
    return copy;
  }

  private Ranges start(List<ByteRange> ranges) {
    RangeList list = new RangeList(fetcher, ranges, lists::remove);
    lists.add(list);
    list.askForMore();
    return list;
  }

  @Override
  public synchronized long position() throws IOException {
    checkOpen();
    return position;
  }

  @Override
  public synchronized SeekableByteChannel position(long newPosition) throws IOException {
    checkOpen();
    if (newPosition < 0) {
      throw new IllegalArgumentException("no file has the position " + newPosition);
    }
    position = newPosition;
    return this;
  }

  @Override
  public long size() throws IOException {
    checkOpen();
    return info.sizeBytes();
  }

  @Override
  public int write(ByteBuffer from) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long sizeBytes) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return !fetcher.isStopped();
  }

  private void checkOpen() throws ClosedChannelException {
    if (!isOpen()) {
      throw new ClosedChannelException();
    }
  }

  @Override
  public void close() {
    letGo.run();
  }
}
