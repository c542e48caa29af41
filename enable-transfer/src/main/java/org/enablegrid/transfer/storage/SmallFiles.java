package org.enablegrid.transfer.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.Set;
import org.enablegrid.transfer.internal.whole.WholeFiles;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/** Reads or writes a file in one visit to its directory. */
record SmallFiles(DirectoryTree tree, Claims claims, Failures failures) implements WholeFiles {
  private static final Set<OpenOption> READ_NO_LINK = Set.of(READ, NOFOLLOW_LINKS);

  @Override
  public Optional<FileInfo> read(FilePath path, ByteBuffer into) {
    try (Directory parent = tree.openRecentParent(path)) {
      Path entry = parent.entry(path);
      // Opening a FIFO would block.
      if (!Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS).isRegularFile()) {
        return Optional.empty();
      }
      try (FileChannel channel = FileChannel.open(entry, READ_NO_LINK)) {
        channel.read(into, 0);
      }
      return into.hasRemaining()
          ? Optional.empty()
          : Optional.of(Inode.of(entry, NOFOLLOW_LINKS).describe(path, entry));
    } catch (IOException explainedByTheUsualSteps) {
      return Optional.empty();
    }
  }

  @Override
  public boolean write(FileInfo file, ByteBuffer bytes, boolean replace) throws IOException {
    FilePath path = file.path();
    StagingNames names = StagingNames.of(path);
    try (Directory parent = tree.openRecentParent(path);
        Closeable claim = claims.tryClaimToCreate(parent, names)) {
      if (claim == null) {
        return false;
      }
      PartFile part = new PartFile(path, parent.anchor().resolve(names.part()), failures);
      FileChannel channel;
      try {
        channel = part.create(file.mode());
      } catch (IOException explainedByTheUsualSteps) {
        return false;
      }
      try (channel) {
        fillAndPublish(part, channel, file, bytes, parent.entry(path), replace);
      } catch (IOException e) {
        throw failures.writing("write", path, parent, e);
      }
      return true;
    }
  }

  private static void fillAndPublish(
      PartFile part,
      FileChannel channel,
      FileInfo file,
      ByteBuffer bytes,
      Path target,
      boolean replace)
      throws IOException {
    try {
      for (long offset = 0; bytes.hasRemaining(); ) {
        offset += channel.write(bytes, offset);
      }
      part.setAttributes(channel, file.modified(), file.mode());
      channel.force(true);
      part.checkInPlace();
      part.publish(target, replace);
    } catch (IOException e) {
      if (part.isInPlace()) {
        Files.deleteIfExists(part.path());
      }
      throw e;
    }
  }
}
