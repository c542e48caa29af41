package org.enablegrid.transfer.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.enablegrid.transfer.model.FileInfo.Kind;

/** The journal beside a staged file. */
final class Journal {
  static final int MAX_BYTES = 16 << 20;

  private final Path directory;
  private final StagingNames names;

  Journal(Directory directory, StagingNames names) {
    this.directory = directory.anchor();
    this.names = names;
  }

  /** Empty too if it is oversized, not a file, or describes a staged file that has gone. */
  Optional<byte[]> read() throws IOException {
    Path file = directory.resolve(names.journal());
    Inode inode = Inode.find(file);
    if (inode == null
        || inode.kind() != Kind.FILE
        || inode.links() > 1
        || inode.sizeBytes() > MAX_BYTES
        || Inode.find(directory.resolve(names.part())) == null) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      return Optional.of(in.readNBytes(MAX_BYTES));
    } catch (NoSuchFileException | AccessDeniedException goneOrForeign) {
      return Optional.empty();
    }
  }

  /** Goes through a new file, so that a full disk or a kill leaves the last journal whole. */
  void write(byte[] journal) throws IOException {
    Path next = directory.resolve(names.nextJournal());
    Files.deleteIfExists(next);
    try (FileChannel channel = Attributes.createPrivate(next)) {
      for (ByteBuffer bytes = ByteBuffer.wrap(journal); bytes.hasRemaining(); ) {
        channel.write(bytes);
      }
    }
    Files.move(next, directory.resolve(names.journal()), ATOMIC_MOVE);
  }

  void delete() throws IOException {
    Files.deleteIfExists(directory.resolve(names.nextJournal()));
    Files.deleteIfExists(directory.resolve(names.journal()));
  }
}
