package org.enablegrid.internal.history;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.enablegrid.internal.util.Json;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.model.Measurement;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A client's recent samples in one JSON file, which many processes share.
 *
 * <p>A writer adds its samples to what the file holds and renames the result into place, so readers
 * need no lock. Where locks fail, two writers at once may lose a sample, and no more.
 */
final class CacheFile {
  private static final int VERSION = 1;
  private static final int MAX_SAMPLES = 2000;
  private static final int MAX_SAMPLES_PER_TEST = PathTable.DEFAULT_HISTORY_LENGTH + 3;
  private static final long MAX_AGE_MILLIS = 30L * 24 * 3600 * 1000;
  private static final long MAX_FILE_BYTES = 8 << 20;
  private static final int LOCK_ATTEMPTS = 200;

  private final Path file;

  CacheFile(Path file) {
    this.file = file.toAbsolutePath();
  }

  /** Returns a value that changes whenever the file does; null if there is no file. */
  @Nullable Object stamp() {
    if (!Files.isRegularFile(file)) {
      return null;
    }
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      return Arrays.asList(now.fileKey(), now.lastModifiedTime(), now.size());
    } catch (IOException e) {
      return null;
    }
  }

  /**
   * Returns the samples, oldest first. A damaged file has none: they can be measured again.
   *
   * @throws IOException if the file cannot be read or is of a newer version
   */
  List<Sample> read() throws IOException {
    List<Sample> samples = new ArrayList<>();
    if (!Files.isRegularFile(file) || Files.size(file) > MAX_FILE_BYTES) {
      return samples;
    }
    byte[] text = Files.readAllBytes(file);
    double version = VERSION;
    try {
      Struct content = Json.read(text);
      version = content.number("version");
      if (version <= VERSION) {
        for (Object sample : content.list("samples")) {
          samples.add(SampleCodec.sample(Struct.of(sample)));
        }
      }
    } catch (IOException | IllegalArgumentException damage) {
      LoggerFactory.getLogger(CacheFile.class).debug("Ignoring the rest of {}", file, damage);
    }
    if (version > VERSION) {
      throw new IOException(
          "it has version "
              + (long) version
              + " and this Enable reads up to "
              + VERSION
              + "; upgrade Enable or use another file");
    }
    return samples;
  }

  /** Adds samples to those in the file. */
  void append(List<Sample> added, long nowMillis) throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    try (FileChannel lock =
        FileChannel.open(sibling(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      tryToLock(lock);
      List<Sample> samples = read();
      samples.addAll(added);
      Map<String, Object> content = new LinkedHashMap<>();
      content.put("version", VERSION);
      content.put("samples", encodeNewest(samples, nowMillis));
      Path draft = sibling("." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
      try {
        Files.write(draft, Json.write(content), StandardOpenOption.CREATE_NEW);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        Files.deleteIfExists(draft);
        throw e;
      }
    }
  }

  private static List<Object> encodeNewest(List<Sample> samples, long nowMillis) {
    Map<Object, Integer> counts = new HashMap<>();
    List<Object> kept = new ArrayList<>();
    for (int i = samples.size() - 1; i >= 0 && kept.size() < MAX_SAMPLES; i--) {
      Sample sample = samples.get(i);
      Measurement result = sample.measurement();
      // Counted apart, so that a run of small transfers does not push out the bottleneck.
      Object kind =
          List.of(sample.path(), result.test(), result.bottleneckBitsPerSecond().isPresent());
      int count = counts.getOrDefault(kind, 0) + 1;
      counts.put(kind, count);
      if (count <= MAX_SAMPLES_PER_TEST && nowMillis - sample.millis() <= MAX_AGE_MILLIS) {
        kept.add(SampleCodec.encode(sample));
      }
    }
    Collections.reverse(kept);
    return kept;
  }

  /** Waits up to a second for the lock, which closing the channel releases. */
  private static void tryToLock(FileChannel channel) {
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
      try {
        if (channel.tryLock() != null) {
          return;
        }
      } catch (OverlappingFileLockException heldInThisJvm) {
        Thread.onSpinWait();
      } catch (IOException locksUnsupported) {
        return;
      }
      LockSupport.parkNanos(5_000_000);
    }
  }

  private Path sibling(String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
