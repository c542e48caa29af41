package org.enablegrid.transfer.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.enablegrid.transfer.internal.zerocopy.ChannelBacked;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException.Code;

/** A regular file, open for reading. */
final class LocalFile implements ReadableFile, ChannelBacked, SharedChannel.Opener {
  private final FilePath path;
  private final Object key;
  private final DirectoryTree tree;
  private final Failures failures;
  private final SharedChannel channel;

  LocalFile(FilePath path, DirectoryTree tree, Failures failures) throws IOException {
    this.path = path;
    this.tree = tree;
    this.failures = failures;
    try (Directory parent = tree.openParent(path)) {
      Path entry = parent.entry(path);
      key = keyOfRegularFile(entry);
      channel = new SharedChannel(FileChannel.open(entry, READ, NOFOLLOW_LINKS), this);
    }
  }

  /** Looks before opening, since opening a FIFO would block. */
  private Object keyOfRegularFile(Path entry) throws IOException {
    BasicFileAttributes seen =
        Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (seen.isRegularFile()) {
      return seen.fileKey();
    }
    if (seen.isSymbolicLink()) {
      throw failures.link(path);
    }
    if (tree.isHidden(seen.fileKey())) {
      throw failures.hidden(path);
    }
    String kind = seen.isDirectory() ? "a directory" : "a FIFO, socket or device";
    throw failures.of(Code.INVALID, path, "is " + kind + "; name a regular file");
  }

  @Override
  public FileChannel reopen() throws IOException {
    try (Directory parent = tree.openParent(path)) {
      Path entry = parent.entry(path);
      if (!key.equals(keyOfRegularFile(entry))) {
        throw failures.of(
            Code.SOURCE_CHANGED, path, "was replaced while it was read; repeat when it is at rest");
      }
      return FileChannel.open(entry, READ, NOFOLLOW_LINKS);
    }
  }

  @Override
  public int read(ByteBuffer into, long offset) throws IOException {
    try {
      return channel.read(into, offset);
    } catch (IOException e) {
      throw failures.reading("read", path, e);
    }
  }

  @Override
  public FileChannel channel() {
    return channel.getOrClosed();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
