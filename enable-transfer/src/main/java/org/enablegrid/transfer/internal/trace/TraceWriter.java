package org.enablegrid.transfer.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Writes a trace's file on a thread of its own, so that a slow disk holds no transfer up. */
public final class TraceWriter {
  static final String FORMAT = "egrid-trace";
  static final int VERSION = 1;

  /** Sampling keeps a trace far below this. It bounds what a peer can make us write. */
  static final long MAX_EVENTS = 2_000_000;

  private static final int MAX_WAITING_EVENTS = 100_000;
  private static final long WRITE_EVERY_MILLIS = 250;

  private final Path path;
  private final OutputStream file;
  private final String subject;
  private final long startMicros;
  private final BlockingQueue<Event> waiting = new LinkedBlockingQueue<>(MAX_WAITING_EVENTS);
  private final AtomicLong accepted = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();
  private final CountDownLatch ending = new CountDownLatch(1);
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile @Nullable Event last;

  private TraceWriter(Path path, OutputStream file, String subject, long startMicros) {
    this.path = path;
    this.file = file;
    this.subject = subject;
    this.startMicros = startMicros;
  }

  /**
   * Blocks to create the file. It replaces an earlier trace, and nothing else.
   *
   * @throws IllegalArgumentException if it cannot
   */
  public static TraceWriter open(Path path, String subject, long startMicros) {
    try {
      if (Files.isRegularFile(path) && Files.size(path) > 0 && !beginsAsATrace(path)) {
        throw new IllegalArgumentException(
            Location.of(path) + " exists and is no trace; give the trace another name");
      }
      TraceWriter writer = new TraceWriter(path, Files.newOutputStream(path), subject, startMicros);
      Thread thread = new Thread(writer::run, "enable-trace");
      thread.setDaemon(true);
      thread.start();
      return writer;
    } catch (IOException e) {
      throw new IllegalArgumentException(cannotWrite(path, e) + "; give it another name", e);
    }
  }

  /**
   * Blocks.
   *
   * @throws IllegalArgumentException if the trace would take the place of a file that is in use
   */
  public static void checkApart(Path trace, Path used) {
    try {
      if (trace.toAbsolutePath().normalize().equals(used.toAbsolutePath().normalize())
          || (Files.exists(trace) && Files.exists(used) && Files.isSameFile(trace, used))) {
        throw new IllegalArgumentException(
            "the trace would overwrite " + Location.of(used) + "; give it another name");
      }
    } catch (IOException e) {
      throw new IllegalArgumentException(cannotWrite(trace, e) + "; give it another name", e);
    }
  }

  private static boolean beginsAsATrace(Path path) throws IOException {
    byte[] beginning = ("{\"format\":\"" + FORMAT + '"').getBytes(UTF_8);
    try (InputStream in = Files.newInputStream(path)) {
      return Arrays.equals(beginning, in.readNBytes(beginning.length));
    }
  }

  private static String cannotWrite(Path path, IOException cause) {
    return "cannot write the trace " + Location.of(path) + ": " + FileFaults.reason(cause);
  }

  /** Safe from any thread, and never blocks. */
  public void write(Event event) {
    if (accepted.incrementAndGet() > MAX_EVENTS || !waiting.offer(event)) {
      dropped.incrementAndGet();
    }
  }

  /**
   * Completes on the writer's thread, with a {@link TransferException} if the file is not whole.
   */
  public CompletableFuture<Void> close(Event end) {
    last = end;
    ending.countDown();
    return closed;
  }

  private void run() {
    try (file;
        JsonGenerator json = new JsonFactory().createGenerator(file).setRootValueSeparator(null)) {
      writeHeader(json);
      for (boolean ended = false; !ended; json.flush()) {
        ended = ending.await(WRITE_EVERY_MILLIS, TimeUnit.MILLISECONDS);
        for (Event next = waiting.poll(); next != null; next = waiting.poll()) {
          writeLine(json, next);
        }
      }
      Event end = requireNonNull(last);
      if (dropped.get() > 0) {
        writeLine(
            json,
            new Event(Kind.OMITTED, end.atMicros(), end.host()).with(Field.EVENTS, dropped.get()));
      }
      writeLine(json, end);
    } catch (IOException e) {
      closed.completeExceptionally(
          new TransferException(TransferException.Code.STORAGE, cannotWrite(path, e), e));
    } catch (InterruptedException e) {
      closed.completeExceptionally(e);
    } finally {
      closed.complete(null);
    }
  }

  private void writeHeader(JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("format", FORMAT);
    json.writeNumberField("version", VERSION);
    json.writeStringField("started", Instant.ofEpochSecond(0, 1000 * startMicros).toString());
    json.writeStringField("subject", subject);
    json.writeEndObject();
    json.writeRaw('\n');
  }

  private void writeLine(JsonGenerator json, Event event) throws IOException {
    json.writeStartObject();
    json.writeNumberField("t", BigDecimal.valueOf(event.atMicros() - startMicros, 6));
    json.writeStringField("host", event.host());
    json.writeStringField("event", event.kind().key());
    for (Map.Entry<Field, Object> field : event.fields().entrySet()) {
      json.writeObjectField(field.getKey().key(), field.getValue());
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }
}
