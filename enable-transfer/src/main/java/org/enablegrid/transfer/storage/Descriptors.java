package org.enablegrid.transfer.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@code /proc/self/fd/N} of an open directory. Paths below it are looked up from that
 * very directory, which gives Java the {@code *at} system calls that it lacks.
 */
final class Descriptors {
  private static final int NEARBY = 64;

  private final String links;
  private final String details;

  /** The kernel hands out the lowest free number, which is seldom far from the last. */
  private volatile int lastFound;

  /** Numbers that are known to be other directories', and so need no look. */
  private final Set<Integer> heldNumbers = ConcurrentHashMap.newKeySet();

  Descriptors(Path process) {
    Path resolved = resolve(process);
    links = resolved + "/fd/";
    details = resolved + "/fdinfo/";
  }

  /** {@code /proc/self} is a link, which every call would otherwise pay to follow. */
  private static Path resolve(Path process) {
    try {
      return process.toRealPath();
    } catch (IOException absent) {
      return process;
    }
  }

  boolean exist() {
    return new File(details).canRead();
  }

  /** Takes over the channel; null unless it is open on the directory with this key. */
  @Nullable Held find(FileChannel channel, Object key) throws IOException {
    // Another thread may have the same directory open, and close it. Only ours is at this position.
    int position = ThreadLocalRandom.current().nextInt(1 << 20, Integer.MAX_VALUE);
    channel.position(position);
    byte[] mark = ("pos:\t" + position + "\n").getBytes(US_ASCII);
    int centre = lastFound;
    for (int step = 0; step <= 2 * NEARBY; step++) {
      int number = centre + (step % 2 == 0 ? -step / 2 : (step + 1) / 2);
      if (number >= 0 && matches(number, key, mark)) {
        return new Held(channel, number);
      }
    }
    String[] all = new File(links).list();
    for (int i = all == null ? -1 : all.length - 1; i >= 0; i--) {
      int number = Integer.parseInt(requireNonNull(all)[i]);
      if (matches(number, key, mark)) {
        return new Held(channel, number);
      }
    }
    return null;
  }

  private boolean matches(int number, Object key, byte[] mark) {
    if (heldNumbers.contains(number)) {
      return false;
    }
    File link = new File(links + number);
    try {
      if (!link.isDirectory() || !key.equals(Inode.keyOf(link.toPath()))) {
        return false;
      }
      try (InputStream in = new FileInputStream(details + number)) {
        byte[] start = new byte[mark.length];
        return in.read(start) == start.length && Arrays.equals(start, mark);
      }
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  /** An open directory whose number is known. */
  final class Held implements Closeable {
    private final FileChannel channel;
    private final int number;

    private Held(FileChannel channel, int number) {
      this.channel = channel;
      this.number = number;
      lastFound = number;
      heldNumbers.add(number);
    }

    FileChannel channel() {
      return channel;
    }

    Path path() {
      return Path.of(links + number);
    }

    @Override
    public void close() throws IOException {
      heldNumbers.remove(number);
      channel.close();
    }
  }
}
