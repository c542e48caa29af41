package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The file that {@code audit-log} names. For one thread at a time. */
final class AuditFile implements AuditQueue.Destination {
  private static final Logger LOG = LoggerFactory.getLogger(AuditFile.class);

  private final Path file;
  private @Nullable OutputStream out;
  private @Nullable Object key;
  private boolean failing;

  AuditFile(Path file) {
    this.file = file;
  }

  /** Passes if it could be opened, and makes no file. */
  void check() throws IOException {
    Path existing = Files.exists(file) ? file : file.toAbsolutePath().resolveSibling(".");
    if (Files.isDirectory(file) || !Files.isWritable(existing)) {
      throw new IOException(
          "cannot write the audit log "
              + OsText.show(file)
              + "; name a file in a directory that this user may write");
    }
  }

  void open() throws IOException {
    check();
    if (Files.notExists(file)) {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    OutputStream next = new FileOutputStream(file.toFile(), true);
    close();
    out = next;
    key = currentKey();
  }

  /** Begins a new file once the old one has been moved away, as logrotate does. */
  @Override
  public void follow() {
    try {
      if (Files.notExists(file) || !Objects.equals(key, currentKey())) {
        open();
      }
    } catch (IOException e) {
      warn(e);
    }
  }

  private @Nullable Object currentKey() throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  @Override
  public void append(String text) {
    try {
      if (out != null) {
        out.write(text.getBytes(UTF_8));
        failing = false;
      }
    } catch (IOException e) {
      warn(e);
    }
  }

  private void warn(IOException why) {
    if (!failing) {
      LOG.warn("cannot write the audit log {}: {}", OsText.show(file), Failures.describe(why));
    }
    failing = true;
  }

  @Override
  public void close() throws IOException {
    if (out != null) {
      out.close();
      out = null;
    }
  }
}
