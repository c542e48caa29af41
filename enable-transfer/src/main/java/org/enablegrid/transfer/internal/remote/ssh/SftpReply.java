package org.enablegrid.transfer.internal.remote.ssh;

import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.OptionalInt;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** A reply of SFTP version 3. Its fields are read once, in order. */
final class SftpReply {
  static final int VERSION = 2;
  static final int HANDLE = 102;
  static final int DATA = 103;
  static final int NAME = 104;
  static final int ATTRS = 105;
  private static final int STATUS = 101;

  private static final int OK = 0;
  private static final int END_OF_FILE = 1;
  private static final int NO_SUCH_FILE = 2;
  private static final int PERMISSION_DENIED = 3;

  private static final int FORMAT_BITS = 0170000;

  private final int type;
  private final ByteBuffer body;
  private final Remote remote;

  SftpReply(int type, ByteBuffer body, Remote remote) {
    this.type = type;
    this.body = body;
    this.remote = remote;
  }

  boolean is(int wantedType) {
    return type == wantedType;
  }

  boolean isOk() {
    return hasStatus(OK);
  }

  boolean isEnd() {
    return hasStatus(END_OF_FILE);
  }

  boolean isMissing() {
    return hasStatus(NO_SUCH_FILE);
  }

  boolean isDenied() {
    return hasStatus(PERMISSION_DENIED);
  }

  private boolean hasStatus(int status) {
    return type == STATUS && body.limit() >= Integer.BYTES && body.getInt(0) == status;
  }

  /** This reply if it has that type. Otherwise it throws {@link #failure}, unchecked. */
  SftpReply expect(int wantedType, String verb, FilePath path) {
    if (type != wantedType) {
      throw new UncheckedIOException(failure(verb, path));
    }
    return this;
  }

  void expectOk(String verb, FilePath path) throws TransferException {
    if (!isOk()) {
      throw failure(verb, path);
    }
  }

  /** Version 3 has one code for nearly every error of the file system. */
  TransferException failure(String verb, FilePath path) {
    String what = "cannot " + verb + " " + remote.locate(path) + ": ";
    if (isMissing()) {
      return new TransferException(
          TransferException.Code.NOT_FOUND, what + "no such file or directory; check the path");
    }
    return isDenied()
        ? new TransferException(
            TransferException.Code.PERMISSION_DENIED,
            what + "permission denied; check the modes there")
        : new TransferException(
            TransferException.Code.STORAGE,
            what + "the SFTP server does not say why; try it by hand there");
  }

  boolean hasMore() {
    return body.hasRemaining();
  }

  int int32() {
    return take(Integer.BYTES).getInt();
  }

  /** A view of a string's bytes. */
  ByteBuffer data() {
    return take(int32());
  }

  byte[] string() {
    ByteBuffer data = data();
    byte[] bytes = new byte[data.remaining()];
    data.get(bytes);
    return bytes;
  }

  /** The only name of a reply to REALPATH or READLINK. */
  byte[] onlyName() {
    int32();
    return string();
  }

  /**
   * The uid in the attributes that come next, which stay unread; empty if the server gives none.
   */
  OptionalInt owner() {
    int start = body.position();
    int flags = int32();
    take((flags & SftpRequest.HAS_SIZE) != 0 ? Long.BYTES : 0);
    OptionalInt uid =
        (flags & SftpRequest.HAS_OWNER) != 0 ? OptionalInt.of(int32()) : OptionalInt.empty();
    body.position(start);
    return uid;
  }

  FileInfo attributes(FilePath path) {
    int flags = int32();
    long sizeBytes = (flags & SftpRequest.HAS_SIZE) != 0 ? take(Long.BYTES).getLong() : 0;
    take((flags & SftpRequest.HAS_OWNER) != 0 ? 2 * Integer.BYTES : 0);
    int mode = (flags & SftpRequest.HAS_MODE) != 0 ? int32() : 0100644;
    long seconds =
        (flags & SftpRequest.HAS_TIMES) != 0
            ? Integer.toUnsignedLong(take(2 * Integer.BYTES).getInt(Integer.BYTES))
            : 0;
    for (int pairs = (flags & SftpRequest.HAS_EXTENSIONS) != 0 ? int32() : 0; pairs > 0; pairs--) {
      data();
      data();
    }
    if (sizeBytes < 0) {
      throw new UncheckedIOException(malformed(remote));
    }
    FileInfo.Kind kind =
        switch (mode & FORMAT_BITS) {
          case 0100000 -> FileInfo.Kind.FILE;
          case 0040000 -> FileInfo.Kind.DIRECTORY;
          case 0120000 -> FileInfo.Kind.LINK;
          default -> FileInfo.Kind.SPECIAL;
        };
    return FileInfo.of(
        path,
        kind,
        kind == FileInfo.Kind.FILE ? sizeBytes : 0,
        Instant.ofEpochSecond(seconds),
        mode);
  }

  private ByteBuffer take(int bytes) {
    if (bytes < 0 || bytes > body.remaining()) {
      throw new UncheckedIOException(malformed(remote));
    }
    ByteBuffer part = body.slice(body.position(), bytes);
    body.position(body.position() + bytes);
    return part;
  }

  static TransferException malformed(Remote remote) {
    return new TransferException(
        TransferException.Code.INCOMPATIBLE,
        remote
            + " sends something other than SFTP; make sure that its login scripts print nothing");
  }
}
