package org.enablegrid.transfer.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.model.FilePath;
import org.jspecify.annotations.Nullable;

/** The reserved names under which unfinished work lies beside its target. */
final class StagingNames {
  private static final String PART = ".egrid-part";
  private static final String JOURNAL = ".egrid-journal";
  private static final String SCRATCH = ".egrid-temp";

  /** Longer names are hashed to 128 digits, so that no plain name can equal a hashed one. */
  private static final int MAX_PLAIN_BYTES = 127;

  /** A dot and the target's name, one char for each byte. */
  private final String stem;

  private StagingNames(String stem) {
    this.stem = stem;
  }

  static StagingNames of(FilePath target) {
    byte[] name = target.name().toBytes();
    return new StagingNames(
        "." + (name.length <= MAX_PLAIN_BYTES ? new String(name, ISO_8859_1) : hash(name)));
  }

  /** The names that go with a staged file found on disk; null if this names no staged file. */
  static @Nullable StagingNames ofPart(byte[] name) {
    String text = new String(name, ISO_8859_1);
    return text.endsWith(PART)
        ? new StagingNames(text.substring(0, text.length() - PART.length()))
        : null;
  }

  /** As {@link #ofPart}, for a journal or a scratch file too. */
  static @Nullable StagingNames ofAny(byte[] name) {
    if (!isReserved(name)) {
      return null;
    }
    String text = new String(name, ISO_8859_1);
    return new StagingNames(text.substring(0, text.lastIndexOf('.')));
  }

  /** The name under which our WebDAV client puts a file, before it renames it. */
  static boolean isWebUpload(byte[] name) {
    return name[0] == '.' && new String(name, ISO_8859_1).matches("\\.egrid-upload-[0-9a-f]{16}");
  }

  static Path randomScratch() {
    return Path.of("." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + SCRATCH);
  }

  static boolean isReserved(byte[] name) {
    if (name.length == 0 || name[0] != '.') {
      return false;
    }
    // Some file systems ignore case.
    String text = new String(name, ISO_8859_1).toLowerCase(Locale.ROOT);
    return text.endsWith(PART) || text.endsWith(JOURNAL) || text.endsWith(SCRATCH);
  }

  Path part() {
    return withSuffix(PART);
  }

  Path journal() {
    return withSuffix(JOURNAL);
  }

  Path nextJournal() {
    return withSuffix(SCRATCH);
  }

  /** A number from 0 to 2^62 that stands for these names: their FNV-1a hash. */
  long slot() {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < stem.length(); i++) {
      hash = (hash ^ stem.charAt(i)) * 0x100000001b3L;
    }
    return hash >>> 2;
  }

  private Path withSuffix(String suffix) {
    return NativePaths.toPath((stem + suffix).getBytes(ISO_8859_1));
  }

  private static String hash(byte[] name) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(name));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this JVM lacks SHA-512", e);
    }
  }
}
