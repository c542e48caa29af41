package org.enablegrid.transfer.internal.local;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.zip.Adler32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.FileVersions;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.storage.Storage;

/** The operations that move no data. They block, and stop when the endpoint closes. */
record FileOperations(Disk disk, Handles handles) {
  private static final int CHECKSUM_STEP_BYTES = 16 << 20;

  /** Returns whether the directory itself is new. */
  static boolean createDirectories(Storage storage, FilePath path) throws IOException {
    if (path.isRoot()
        || storage
            .stat(path)
            .filter(found -> found.kind() == FileInfo.Kind.DIRECTORY)
            .isPresent()) {
      return false;
    }
    createDirectories(storage, path.parent());
    boolean isNew = storage.createDirectory(path);
    storage.flushDirectory(path.parent());
    return isNew;
  }

  void delete(FilePath path, boolean recursive) throws IOException {
    if (path.isRoot()) {
      throw new IllegalArgumentException("the root cannot be removed; name what is in it");
    }
    FileInfo info = existing(path);
    if (recursive) {
      deleteTree(info);
    } else {
      disk.storage().delete(path);
    }
  }

  private void deleteTree(FileInfo info) throws IOException {
    handles.checkOpen();
    if (info.kind() == FileInfo.Kind.DIRECTORY) {
      try (DirectoryReader entries = disk.storage().list(info.path())) {
        for (FileInfo entry = entries.next(); entry != null; entry = entries.next()) {
          deleteTree(entry);
        }
      }
    }
    disk.storage().delete(info.path());
  }

  String checksum(FilePath path, ChecksumAlgorithm algorithm) throws IOException {
    return switch (algorithm) {
      case ADLER32 -> checksum(path, new Adler32());
      case CRC32C -> checksum(path, new CRC32C());
      case MD5 -> digest(path, "MD5");
      case SHA256 -> digest(path, "SHA-256");
    };
  }

  private String checksum(FilePath path, Checksum checksum) throws IOException {
    scan(path, checksum::update);
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  private String digest(FilePath path, String algorithm) throws IOException {
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      scan(path, digest::update);
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalArgumentException(
          "this Java has no " + algorithm + "; choose another algorithm", e);
    }
  }

  private void scan(FilePath path, Consumer<ByteBuffer> reader) throws IOException {
    FileInfo before = existing(path);
    boolean whole = true;
    try (ReadableFile file = disk.storage().open(path)) {
      Range rest = new Range(0, before.sizeBytes());
      for (; whole && rest.length() > 0; rest = rest.tail(CHECKSUM_STEP_BYTES)) {
        handles.checkOpen();
        whole = disk.scan(file, rest.head(CHECKSUM_STEP_BYTES), reader);
      }
    }
    if (!whole || !FileVersions.isUnchanged(before, existing(path))) {
      throw Failures.changed(path);
    }
  }

  private FileInfo existing(FilePath path) throws IOException {
    return disk.storage().stat(path).orElseThrow(() -> Failures.notFound(path));
  }
}
