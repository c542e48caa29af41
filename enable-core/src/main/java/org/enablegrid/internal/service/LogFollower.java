package org.enablegrid.internal.service;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the lines that are added to a log, across renaming and truncation. Not thread-safe. */
final class LogFollower implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LogFollower.class);

  /** How much of an existing log counts as recent. */
  private static final int BACKLOG_BYTES = 1 << 20;

  private static final int MAX_LINE_BYTES = 8192;
  private static final int FINGERPRINT_BYTES = 128;

  private final Path file;
  private @Nullable Tail current;

  /** A server writes on to the renamed file until it is told to reopen its log. */
  private @Nullable Tail previous;

  private boolean warned;

  LogFollower(Path file) {
    this.file = file;
  }

  /** Passes on each line that has been completed since the last call. */
  void poll(Consumer<String> lines) {
    try {
      for (Tail tail : Arrays.asList(previous, current)) {
        if (tail != null) {
          tail.drain(lines);
        }
      }
      Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
      if (current == null || !Objects.equals(key, current.key)) {
        Tail opened = new Tail(FileChannel.open(file), key);
        opened.skipTo(current == null ? opened.channel.size() - BACKLOG_BYTES : 0);
        closeQuietly(previous);
        previous = current;
        current = opened;
        opened.drain(lines);
      }
      warned = false;
    } catch (IOException e) {
      if (!warned) {
        LOG.warn("Cannot read the log {} for now: {}", file, e.toString());
      }
      warned = true;
    }
  }

  @Override
  public void close() {
    closeQuietly(previous);
    closeQuietly(current);
  }

  private void closeQuietly(@Nullable Tail tail) {
    try {
      if (tail != null) {
        tail.channel.close();
      }
    } catch (IOException e) {
      LOG.debug("Cannot close {}", file, e);
    }
  }

  private static final class Tail {
    final FileChannel channel;
    final @Nullable Object key;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private ByteBuffer fingerprint = ByteBuffer.allocate(0);
    private boolean skippingLine;

    Tail(FileChannel channel, @Nullable Object key) {
      this.channel = channel;
      this.key = key;
    }

    void skipTo(long offset) throws IOException {
      channel.position(Math.max(0, offset));
      skippingLine = offset > 0;
      line.reset();
    }

    void drain(Consumer<String> lines) throws IOException {
      // A log that was truncated may already have grown past where it was.
      if (channel.size() < channel.position()
          || !fingerprint.equals(firstBytes(fingerprint.remaining()))) {
        skipTo(0);
      }
      fingerprint = firstBytes(FINGERPRINT_BYTES);
      ByteBuffer block = ByteBuffer.allocate(MAX_LINE_BYTES);
      while (channel.read(block.clear()) > 0) {
        for (int i = 0; i < block.position(); i++) {
          take(block.get(i), lines);
        }
      }
    }

    private void take(byte next, Consumer<String> lines) {
      if (next == '\n') {
        if (!skippingLine) {
          lines.accept(line.toString(StandardCharsets.UTF_8));
        }
        skippingLine = false;
        line.reset();
      } else if (line.size() == MAX_LINE_BYTES) {
        skippingLine = true;
      } else if (next != 0) {
        line.write(next);
      }
    }

    private ByteBuffer firstBytes(int count) throws IOException {
      ByteBuffer bytes = ByteBuffer.allocate(count);
      channel.read(bytes, 0);
      return bytes.flip();
    }
  }
}
