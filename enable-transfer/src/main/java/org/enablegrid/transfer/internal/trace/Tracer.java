package org.enablegrid.transfer.internal.trace;

import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.enablegrid.transfer.internal.load.HostLoad;
import org.enablegrid.transfer.model.FilePath;
import org.jspecify.annotations.Nullable;

/**
 * One host's part in a trace: its name and clock, what it samples, and where its events go.
 * Thread-safe.
 */
public final class Tracer {
  private static final int FIRST_LIFE_LINES = 20;
  private static final int LIFE_LINES_PER_SECOND = 50;

  /** Few, or the first blocks after each pause would crowd out the others. */
  private static final int LIFE_LINES_SAVED = 2;

  private static final int FIRST_REQUESTS = 10_000;
  private static final int REQUESTS_PER_SECOND = 200;

  /** A block's number is drawn at random, and stays exact where JSON numbers are doubles. */
  private static final long BLOCK_NUMBERS = 1L << 40;

  private final String host;
  private final LongSupplier clockMicros;
  private final Consumer<Event> out;
  private final long startMicros;
  private final Allowance lifeLines;
  private final Allowance requests;
  private final Cadence cadence;
  private final HostLoad load = new HostLoad();
  private boolean hasLoad;
  private long omittedRequests;
  private long omittedEvents;

  /** Events are handed on from any thread, and {@code out} must not block. */
  public Tracer(String host, LongSupplier clockMicros, Consumer<Event> out) {
    this.host = host;
    this.clockMicros = clockMicros;
    this.out = out;
    this.startMicros = clockMicros.getAsLong();
    this.lifeLines =
        new Allowance(startMicros, FIRST_LIFE_LINES, LIFE_LINES_PER_SECOND, LIFE_LINES_SAVED);
    this.requests = new Allowance(startMicros, FIRST_REQUESTS, REQUESTS_PER_SECOND, FIRST_REQUESTS);
    this.cadence = new Cadence(startMicros);
  }

  /** The time of day in microseconds, which does not jump if the host's clock is set later. */
  public static LongSupplier steadyClock() {
    Instant now = Instant.now();
    long startNanos = System.nanoTime();
    long startMicros = now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
    return () -> startMicros + (System.nanoTime() - startNanos) / 1000;
  }

  public String host() {
    return host;
  }

  public long nowMicros() {
    return clockMicros.getAsLong();
  }

  public Cadence newCadence() {
    return new Cadence(startMicros);
  }

  /** An event of this host at this moment, to be filled in and recorded. */
  public Event event(Kind kind) {
    return new Event(kind, nowMicros(), host);
  }

  public void record(Event event) {
    out.accept(event);
  }

  /** A block takes the first step that can be seen. Null unless it is one of the sample. */
  public synchronized @Nullable LifeLine begin(Kind step, FilePath file, long offset, long bytes) {
    if (!lifeLines.take(nowMicros())) {
      return null;
    }
    LifeLine line = new LifeLine(this);
    line.follow(ThreadLocalRandom.current().nextLong(BLOCK_NUMBERS));
    line.passed(range(step, file, offset, bytes));
    return line;
  }

  /** The application wants a range of a source. */
  public synchronized void request(FilePath file, long offset, long bytes) {
    if (requests.take(nowMicros())) {
      record(range(Kind.REQUEST, file, offset, bytes));
    } else {
      omittedRequests++;
    }
  }

  private Event range(Kind kind, FilePath file, long offset, long bytes) {
    return event(kind)
        .with(Field.FILE, file.toString())
        .with(Field.OFFSET, offset)
        .with(Field.BYTES, bytes);
  }

  /** Events found no room on their way. */
  public synchronized void omitted(long events) {
    omittedEvents += events;
  }

  /** At least ten times a second, from anyone who has work under way. */
  public synchronized void tick() {
    if (cadence.isDue(nowMicros())) {
      double busy = load.busy(System.nanoTime());
      // It takes two readings to know the load, and until then it reads as 0.
      hasLoad |= busy > 0;
      if (hasLoad) {
        record(event(Kind.CPU).with(Field.BUSY_PERCENT, Math.round(100 * busy)));
      }
      recordOmissions();
    }
  }

  public synchronized void recordOmissions() {
    if (omittedRequests + omittedEvents > 0) {
      Event omissions =
          event(Kind.OMITTED)
              .withKnown(Field.REQUESTS, omittedRequests)
              .withKnown(Field.EVENTS, omittedEvents);
      omittedRequests = 0;
      omittedEvents = 0;
      record(omissions);
    }
  }
}
