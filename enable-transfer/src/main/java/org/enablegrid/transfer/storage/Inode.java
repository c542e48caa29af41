package org.enablegrid.transfer.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileInfo.Kind;
import org.enablegrid.transfer.model.FilePath;
import org.jspecify.annotations.Nullable;

/** The result of one {@code stat}. Equal keys mean the same device and inode. */
record Inode(
    Object key,
    long device,
    int mode,
    int links,
    int owner,
    long sizeBytes,
    Instant modified,
    Instant changed,
    long number) {
  private static final String FIELDS =
      "unix:fileKey,dev,mode,nlink,uid,size,lastModifiedTime,ctime,ino";

  static Inode of(Path path, LinkOption... options) throws IOException {
    Map<String, Object> fields = Files.readAttributes(path, FIELDS, options);
    return new Inode(
        field(fields, "fileKey"),
        (Long) field(fields, "dev"),
        (Integer) field(fields, "mode"),
        (Integer) field(fields, "nlink"),
        (Integer) field(fields, "uid"),
        (Long) field(fields, "size"),
        ((FileTime) field(fields, "lastModifiedTime")).toInstant(),
        ((FileTime) field(fields, "ctime")).toInstant(),
        (Long) field(fields, "ino"));
  }

  /** What has this name, a link not followed; null if nothing has. */
  static @Nullable Inode find(Path path) throws IOException {
    try {
      return of(path, NOFOLLOW_LINKS);
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  /** The key alone, which is cheaper. */
  static Object keyOf(Path path, LinkOption... options) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, options).fileKey();
  }

  /** Whether the name stands for the inode with this key. */
  static boolean isAt(Path path, Object key) throws IOException {
    try {
      return key.equals(keyOf(path, NOFOLLOW_LINKS));
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  private static Object field(Map<String, Object> fields, String name) {
    return requireNonNull(fields.get(name));
  }

  Kind kind() {
    return switch (mode & 0170000) {
      case 0100000 -> Kind.FILE;
      case 0040000 -> Kind.DIRECTORY;
      case 0120000 -> Kind.LINK;
      default -> Kind.SPECIAL;
    };
  }

  /** Describes the inode as {@code path}, reading a link's target from {@code entry}. */
  FileInfo describe(FilePath path, Path entry) throws IOException {
    Kind kind = kind();
    long changedNanos = changed.getEpochSecond() * 1_000_000_000L + changed.getNano();
    // The multiplier keeps a step in the inode number from cancelling a step in time.
    FileInfo info =
        FileInfo.of(path, kind, kind == Kind.FILE ? sizeBytes : 0, modified, mode)
            .withVersion(number * 0x9E3779B97F4A7C15L + changedNanos);
    return kind == Kind.LINK
        ? info.withLinkTarget(NativePaths.toBytes(Files.readSymbolicLink(entry)))
        : info;
  }
}
