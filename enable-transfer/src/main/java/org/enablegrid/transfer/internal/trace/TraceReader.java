package org.enablegrid.transfer.internal.trace;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a trace's file, trusting none of it. Events and fields of a later release are passed over,
 * and so is a last line that its writer did not live to finish.
 */
public final class TraceReader implements Closeable {
  private static final int MAX_TEXT_CHARS = 100_000;
  private static final int MAX_MEMBERS = 1000;
  private static final long MAX_LINES = TraceWriter.MAX_EVENTS + 3;

  /** Thirty years, which keeps all sums of times far from overflow. */
  private static final double MAX_SECONDS = 1e9;

  private static final double MAX_NUMBER = 1e18;
  private static final Map<String, Kind> KINDS = byKey(Kind.values(), Kind::key);
  private static final Map<String, Field> FIELDS = byKey(Field.values(), Field::key);

  private final Path path;
  private final InputStream in;
  private final JsonParser json;
  private Instant started = Instant.EPOCH;
  private String subject = "";
  private long lines;

  private TraceReader(Path path, InputStream in) throws IOException {
    this.path = path;
    this.in = in;
    this.json =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder().maxStringLength(MAX_TEXT_CHARS).build())
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build()
            .createParser(in);
  }

  private static <T> Map<String, T> byKey(T[] values, Function<T, String> key) {
    return Stream.of(values).collect(Collectors.toUnmodifiableMap(key, value -> value));
  }

  /** Reads the first line. */
  public static TraceReader open(Path path) throws TransferException {
    try {
      InputStream in = Files.newInputStream(path);
      try {
        TraceReader reader = new TraceReader(path, in);
        reader.readHeader();
        return reader;
      } catch (IOException e) {
        in.close();
        throw e;
      }
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  private static TransferException unreadable(Path path, IOException cause) {
    return cause instanceof TransferException known
        ? known
        : new TransferException(
            cause instanceof NoSuchFileException
                ? TransferException.Code.NOT_FOUND
                : TransferException.Code.STORAGE,
            "cannot read the trace " + Location.of(path) + ": " + FileFaults.reason(cause),
            cause);
  }

  private void readHeader() throws IOException {
    Map<String, Object> header;
    try {
      header = json.nextToken() == JsonToken.START_OBJECT ? members() : Map.of();
    } catch (JsonProcessingException notJson) {
      header = Map.of();
    }
    if (!(header.get("format") instanceof String format
        && format.equalsIgnoreCase(TraceWriter.FORMAT))) {
      throw new TransferException(
          TransferException.Code.INVALID,
          Location.of(path) + " is not a trace; give a file that --trace wrote, uncompressed");
    }
    long version = number(header, "version").longValue();
    if (version != TraceWriter.VERSION) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          "%s is a trace of version %s, and this release reads version %s; use the release that wrote it"
              .formatted(Location.of(path), version, TraceWriter.VERSION));
    }
    subject = header.containsKey("subject") ? text(header, "subject") : "";
    try {
      started = OffsetDateTime.parse(text(header, "started").replace(' ', 'T')).toInstant();
    } catch (DateTimeException e) {
      throw damaged("'started' is not a time such as 2026-01-31T12:00:00Z");
    }
  }

  public Instant started() {
    return started;
  }

  public String subject() {
    return subject;
  }

  /** In the file's order, with times since the trace began; null after the last. */
  public @Nullable Event next() throws TransferException {
    try {
      return nextKnown();
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  private @Nullable Event nextKnown() throws IOException {
    try {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token != JsonToken.START_OBJECT) {
          throw damaged("it is not a JSON object");
        }
        Event event = eventOf(members());
        if (event != null) {
          return event;
        }
      }
    } catch (JsonProcessingException e) {
      if (!(e instanceof JsonEOFException) && !isAtEnd()) {
        throw damaged("it is not JSON, or is too long");
      }
    }
    return null;
  }

  private boolean isAtEnd() throws IOException {
    return json.releaseBuffered(OutputStream.nullOutputStream()) == 0 && in.read() < 0;
  }

  private Map<String, Object> members() throws IOException {
    if (++lines > MAX_LINES) {
      throw damaged("a trace has at most " + TraceWriter.MAX_EVENTS + " events");
    }
    Map<String, Object> members = new HashMap<>();
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      if (token != JsonToken.VALUE_NULL) {
        members.put(key.toLowerCase(Locale.ROOT), valueOf(token));
      }
      if (members.size() > MAX_MEMBERS) {
        throw damaged("it has more than " + MAX_MEMBERS + " members");
      }
    }
    return members;
  }

  /** A number, text, or the token of anything else. */
  private Object valueOf(JsonToken token) throws IOException {
    json.skipChildren();
    return token.isNumeric()
        ? json.getNumberValue()
        : token == JsonToken.VALUE_STRING ? json.getText() : token;
  }

  private @Nullable Event eventOf(Map<String, Object> members) throws TransferException {
    if (members.containsKey("format") && !members.containsKey("event")) {
      throw damaged("a second trace begins");
    }
    Kind kind = KINDS.get(text(members, "event").toLowerCase(Locale.ROOT));
    if (kind == null) {
      return null;
    }
    double seconds = number(members, "t").doubleValue();
    if (Math.abs(seconds) > MAX_SECONDS) {
      throw damaged("'t' is not the seconds since the trace began");
    }
    Event event = new Event(kind, Math.round(seconds * 1e6), text(members, "host"));
    for (String key : members.keySet()) {
      Field field = FIELDS.get(key);
      if (field != null && field.isText()) {
        event.with(field, text(members, key));
      } else if (field != null) {
        event.with(field, number(members, key).longValue());
      }
    }
    return event;
  }

  private Number number(Map<String, Object> members, String key) throws TransferException {
    if (members.get(key) instanceof Number number && Math.abs(number.doubleValue()) <= MAX_NUMBER) {
      return number;
    }
    throw damaged("'" + key + "' is missing, too large or not a number");
  }

  /** Safe to print: a trace's own names come escaped, so no control character belongs in it. */
  private String text(Map<String, Object> members, String key) throws TransferException {
    if (!(members.get(key) instanceof String text)) {
      throw damaged("'" + key + "' is missing or not text");
    }
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      if (Character.isISOControl(chars[i]) || Character.getType(chars[i]) == Character.FORMAT) {
        chars[i] = '?';
      }
    }
    return new String(chars);
  }

  /** For the line that was read last. */
  public TransferException damaged(String problem) {
    return new TransferException(
        TransferException.Code.INVALID,
        "%s, line %s: %s; mend or remove that line, or trace again"
            .formatted(Location.of(path), json.currentTokenLocation().getLineNr(), problem));
  }

  @Override
  public void close() throws IOException {
    try (in) {
      json.close();
    }
  }
}
