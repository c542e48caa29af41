package org.enablegrid.transfer.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Sets times and modes where that is allowed: vfat and other people's directories refuse. */
final class Attributes {
  static final int OWNER_ONLY = 0600;

  /** In the order of a mode's bits, from 0400 down. */
  private static final List<PosixFilePermission> PERMISSIONS =
      List.of(PosixFilePermission.values());

  private static final Set<OpenOption> CREATE = Set.of(CREATE_NEW, READ, WRITE);

  private Attributes() {}

  /**
   * Creates a file that only its owner can open. It never opens what exists, nor follows a link.
   */
  static FileChannel createPrivate(Path file) throws IOException {
    return create(file, OWNER_ONLY);
  }

  /** As {@link #createPrivate}, with this mode less the umask. */
  static FileChannel create(Path file, int mode) throws IOException {
    Set<PosixFilePermission> permissions = EnumSet.noneOf(PosixFilePermission.class);
    for (int i = 0; i < PERMISSIONS.size(); i++) {
      if ((mode & (0400 >> i)) != 0) {
        permissions.add(PERMISSIONS.get(i));
      }
    }
    return FileChannel.open(file, CREATE, PosixFilePermissions.asFileAttribute(permissions));
  }

  static int modeOf(Set<PosixFilePermission> permissions) {
    int mode = 0;
    for (PosixFilePermission permission : permissions) {
      mode |= 0400 >> PERMISSIONS.indexOf(permission);
    }
    return mode;
  }

  /** Returns whether it was allowed. The JDK opens and closes the file to do it. */
  static boolean trySetTime(Path path, Instant modified, LinkOption... options) {
    // Given a fraction of a second before 1970, the JDK would store 1970 itself.
    Instant storable =
        modified.getEpochSecond() < 0 ? Instant.ofEpochSecond(modified.getEpochSecond()) : modified;
    try {
      Files.getFileAttributeView(path, BasicFileAttributeView.class, options)
          .setTimes(FileTime.from(storable), FileTime.fromMillis(System.currentTimeMillis()), null);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Returns whether it was allowed. The JDK may open and close the file to do it. */
  static boolean trySetMode(Path path, int mode, LinkOption... options) {
    try {
      Files.setAttribute(path, "unix:mode", mode, options);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
