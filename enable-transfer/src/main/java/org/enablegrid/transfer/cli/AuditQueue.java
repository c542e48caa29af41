package org.enablegrid.transfer.cli;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Dates audit lines and writes them in order on a thread of its own, so that a disk that hangs
 * holds up no event loop. Lines that find no room are counted in their place. Thread-safe.
 */
final class AuditQueue implements Consumer<String>, AutoCloseable {
  /** Called by the queue's thread alone. Any call may block. */
  interface Destination extends Closeable {
    /** Takes whole lines. */
    void append(String text);

    /** Called a few times a second. */
    void follow();
  }

  /** About 40,000 lines of 200 characters. */
  private static final int MAX_WAITING_CHARS = 8_000_000;

  private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(5);
  private static final long FOLLOW_NANOS = 300_000_000;
  private static final Logger LOG = LoggerFactory.getLogger(AuditQueue.class);

  private final Destination destination;
  private final InstantSource clock;
  private final int maxWaitingChars;
  private final Thread writer = new Thread(this::writeAll, "egrid-audit");
  private StringBuilder waiting = new StringBuilder();
  private long waitingLines;
  private long droppedLines;
  private long linesInWriting;
  private boolean closed;

  AuditQueue(Destination destination) {
    this(destination, InstantSource.system(), MAX_WAITING_CHARS);
  }

  AuditQueue(Destination destination, InstantSource clock, int maxWaitingChars) {
    this.destination = destination;
    this.clock = clock;
    this.maxWaitingChars = maxWaitingChars;
  }

  /** From now on the destination is the queue's to close. */
  void start() {
    writer.setDaemon(true);
    writer.start();
  }

  @Override
  public synchronized void accept(String line) {
    if (closed) {
      LOG.warn("the audit log was closed before this line: {}", line);
    } else if (waiting.length() < maxWaitingChars) {
      add(line);
      waitingLines++;
      notifyAll();
    } else if (droppedLines++ == 0) {
      LOG.warn("the audit log has fallen behind, and lines are being dropped; check its disk");
    }
  }

  private void add(String line) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    waiting.append(now).append(' ').append(line).append('\n');
  }

  private void writeAll() {
    try (destination) {
      long followedAtNanos = System.nanoTime();
      while (awaitLines()) {
        if (System.nanoTime() - followedAtNanos >= FOLLOW_NANOS) {
          destination.follow();
          followedAtNanos = System.nanoTime();
        }
        String text = takeAll();
        if (!text.isEmpty()) {
          destination.append(text);
        }
      }
    } catch (IOException | InterruptedException e) {
      LOG.warn("the audit log did not end in good order: {}", Failures.describe(e));
    }
  }

  /** Waits only briefly. False once it is closed, and all is written. */
  private synchronized boolean awaitLines() throws InterruptedException {
    linesInWriting = 0;
    if (waitingLines == 0 && !closed) {
      TimeUnit.NANOSECONDS.timedWait(this, FOLLOW_NANOS);
    }
    return waitingLines > 0 || !closed;
  }

  /** Only this makes room, so all that was dropped came after all that waits. */
  private synchronized String takeAll() {
    if (droppedLines > 0) {
      add("audit action=dropped lines=" + droppedLines);
      LOG.warn("the audit log lacks {} lines, which came while it was behind", droppedLines);
    }
    String text = waiting.toString();
    linesInWriting = waitingLines + droppedLines;
    waiting = new StringBuilder();
    waitingLines = 0;
    droppedLines = 0;
    return text;
  }

  /** Waits for what is queued to be written, and returns how many lines may not have been. */
  long finish(Duration patience) {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    try {
      writer.join(patience.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    synchronized (this) {
      return linesInWriting + waitingLines + droppedLines;
    }
  }

  @Override
  public void close() {
    long unwritten = finish(CLOSE_PATIENCE);
    if (unwritten > 0) {
      LOG.warn("the audit log may lack its last {} lines; check its disk", unwritten);
    }
  }
}
