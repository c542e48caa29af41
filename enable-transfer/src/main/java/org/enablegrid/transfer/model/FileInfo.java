package org.enablegrid.transfer.model;

import java.time.Instant;

/** What is known of one file, directory or link. Immutable. */
public final class FileInfo {
  /** What a name stands for. */
  public enum Kind {
    FILE,
    DIRECTORY,
    LINK,
    /** A FIFO, socket or device, which is never copied. */
    SPECIAL
  }

  private final FilePath path;
  private final Kind kind;
  private final long sizeBytes;
  private final Instant modified;
  private final int mode;
  private final long version;
  private final byte[] linkTarget;

  private FileInfo(
      FilePath path,
      Kind kind,
      long sizeBytes,
      Instant modified,
      int mode,
      long version,
      byte[] linkTarget) {
    if (sizeBytes < 0) {
      throw new IllegalArgumentException(path + " cannot have " + sizeBytes + " bytes");
    }
    this.path = path;
    this.kind = kind;
    this.sizeBytes = sizeBytes;
    this.modified = modified;
    this.mode = mode & 07777;
    this.version = version;
    this.linkTarget = linkTarget;
  }

  /**
   * An entry with version 0 and no link target, for a storage of your own to return.
   *
   * @throws IllegalArgumentException if the size is negative
   */
  public static FileInfo of(FilePath path, Kind kind, long sizeBytes, Instant modified, int mode) {
    return new FileInfo(path, kind, sizeBytes, modified, mode, 0, new byte[0]);
  }

  public FileInfo withPath(FilePath path) {
    return new FileInfo(path, kind, sizeBytes, modified, mode, version, linkTarget);
  }

  public FileInfo withMode(int mode) {
    return new FileInfo(path, kind, sizeBytes, modified, mode, version, linkTarget);
  }

  /** Without a {@link #version}, a change that keeps size and time goes unseen. */
  public FileInfo withVersion(long version) {
    return new FileInfo(path, kind, sizeBytes, modified, mode, version, linkTarget);
  }

  public FileInfo withLinkTarget(byte[] target) {
    return new FileInfo(path, kind, sizeBytes, modified, mode, version, target.clone());
  }

  public FilePath path() {
    return path;
  }

  public Kind kind() {
    return kind;
  }

  /** A file's length; 0 for the other kinds. */
  public long sizeBytes() {
    return sizeBytes;
  }

  public Instant modified() {
    return modified;
  }

  /** The twelve POSIX permission bits. */
  public int mode() {
    return mode;
  }

  /**
   * An opaque value that changes when the file is written or replaced, even with its size and
   * modification time kept. A local file's comes from its inode and change time.
   */
  public long version() {
    return version;
  }

  /** What a link points to, byte for byte; empty for the other kinds. */
  public byte[] linkTarget() {
    return linkTarget.clone();
  }

  @Override
  public String toString() {
    return kind + " " + path + ", " + sizeBytes + " bytes, modified " + modified;
  }
}
