package org.enablegrid.transfer.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/** Another host's part file. It takes no lock, as the owner holds that. */
final class LocalJoinedFile implements JoinedFile {
  private final FilePath path;
  private final Failures failures;
  private final FileChannel channel;
  private final Directory directory;

  LocalJoinedFile(FilePath path, Directory directory, Failures failures) throws IOException {
    Path part = directory.anchor().resolve(StagingNames.of(path).part());
    Inode found = Inode.of(part, NOFOLLOW_LINKS);
    if (found.kind() != FileInfo.Kind.FILE || found.links() != 1) {
      throw failures.replaced(path);
    }
    this.path = path;
    this.failures = failures;
    // Not for reading too, or NFS would read a page that is written in part, and write it all back.
    this.channel = FileChannel.open(part, WRITE, NOFOLLOW_LINKS);
    this.directory = directory.retain();
  }

  @Override
  public void write(ByteBuffer from, long offset) throws IOException {
    try {
      for (long next = offset; from.hasRemaining(); ) {
        next += channel.write(from, next);
      }
    } catch (IOException e) {
      throw failures.writing("write", path, directory, e);
    }
  }

  @Override
  public void flush() throws IOException {
    try {
      channel.force(false);
    } catch (IOException e) {
      throw failures.writing("write", path, directory, e);
    }
  }

  @Override
  public void close() throws IOException {
    try (directory) {
      channel.close();
    }
  }
}
