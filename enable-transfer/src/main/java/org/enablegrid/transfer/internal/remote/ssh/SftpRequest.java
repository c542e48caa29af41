package org.enablegrid.transfer.internal.remote.ssh;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.FilePath;

/** A request of SFTP version 3 (draft-ietf-secsh-filexfer-02), as it is put together. */
final class SftpRequest {
  static final int INIT = 1;
  static final int OPEN = 3;
  static final int CLOSE = 4;
  static final int READ = 5;
  static final int WRITE = 6;
  static final int LSTAT = 7;
  static final int FSTAT = 8;
  static final int SETSTAT = 9;
  static final int FSETSTAT = 10;
  static final int OPENDIR = 11;
  static final int READDIR = 12;
  static final int REMOVE = 13;
  static final int MKDIR = 14;
  static final int RMDIR = 15;
  static final int REALPATH = 16;
  static final int STAT = 17;
  static final int RENAME = 18;
  static final int READLINK = 19;
  static final int SYMLINK = 20;
  private static final int EXTENDED = 200;

  static final int OPEN_READ = 1;
  static final int OPEN_WRITE = 2;
  static final int OPEN_CREATE = 8;
  static final int OPEN_EXCLUSIVE = 0x20;

  static final int HAS_SIZE = 1;
  static final int HAS_OWNER = 2;
  static final int HAS_MODE = 4;
  static final int HAS_TIMES = 8;
  static final int HAS_EXTENSIONS = 0x80000000;

  private final int type;
  private final List<byte[]> fields = new ArrayList<>();

  SftpRequest(int type) {
    this.type = type;
  }

  static SftpRequest about(int type, FilePath path) {
    return new SftpRequest(type).path(path);
  }

  static SftpRequest on(int type, byte[] handle) {
    return new SftpRequest(type).string(handle);
  }

  static SftpRequest extension(String name) {
    return new SftpRequest(EXTENDED).string(name.getBytes(US_ASCII));
  }

  SftpRequest int32(int value) {
    fields.add(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
    return this;
  }

  SftpRequest int64(long value) {
    fields.add(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    return this;
  }

  /** Keeps the array. */
  SftpRequest string(byte[] bytes) {
    int32(bytes.length).fields.add(bytes);
    return this;
  }

  SftpRequest path(FilePath path) {
    byte[] names = path.toBytes();
    return string(ByteBuffer.allocate(1 + names.length).put((byte) '/').put(names).array());
  }

  /** The protocol has unsigned 32-bit seconds, and sets the access time too. */
  SftpRequest modeAndTime(int mode, Instant modified) {
    int seconds = (int) Math.max(0, Math.min(0xFFFFFFFFL, modified.getEpochSecond()));
    return int32(HAS_MODE | HAS_TIMES).int32(mode).int32(seconds).int32(seconds);
  }

  void writeTo(DataOutputStream out, int id) throws IOException {
    out.writeInt(1 + Integer.BYTES + fields.stream().mapToInt(field -> field.length).sum());
    out.write(type);
    out.writeInt(id);
    for (byte[] field : fields) {
      out.write(field);
    }
  }
}
