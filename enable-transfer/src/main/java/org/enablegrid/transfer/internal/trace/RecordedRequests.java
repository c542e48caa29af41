package org.enablegrid.transfer.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;

/**
 * What the application of a trace asked of its source.
 *
 * @param requests oldest first
 * @param omitted how many more there were
 */
public record RecordedRequests(List<Request> requests, long omitted) {
  /** A range of a file. */
  public record Request(long atMicros, FilePath file, long offset, long bytes) {}

  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|n|\\\\)");

  /** Blocks. Fails if there are none. */
  public static RecordedRequests read(Path trace) throws IOException {
    List<Request> requests = new ArrayList<>();
    Map<String, FilePath> files = new HashMap<>();
    long omitted = 0;
    try (TraceReader reader = TraceReader.open(trace)) {
      for (Event event = reader.next(); event != null; event = reader.next()) {
        omitted += event.kind() == Kind.OMITTED ? event.number(Field.REQUESTS) : 0;
        long offset = event.number(Field.OFFSET);
        long bytes = event.number(Field.BYTES);
        if (event.kind() != Kind.REQUEST || bytes == 0) {
          continue;
        } else if (offset < 0 || bytes < 0) {
          throw reader.damaged("a request's offset or bytes are negative");
        }
        try {
          FilePath file = files.computeIfAbsent(event.text(Field.FILE), RecordedRequests::unescape);
          requests.add(new Request(event.atMicros(), file, offset, bytes));
        } catch (IllegalArgumentException e) {
          throw reader.damaged("its file lies outside the source, or is no path");
        }
      }
    }
    if (requests.isEmpty()) {
      throw new TransferException(
          TransferException.Code.INVALID,
          Location.of(trace)
              + " holds no requests; replay the trace of a copy or of a remote read");
    }
    requests.sort(Comparator.comparingLong(Request::atMicros));
    return new RecordedRequests(requests, omitted);
  }

  /** Undoes {@link FilePath#escape}. */
  private static FilePath unescape(String shown) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int done = 0;
    for (Matcher escape = ESCAPE.matcher(shown); escape.find(); done = escape.end()) {
      bytes.writeBytes(shown.substring(done, escape.start()).getBytes(UTF_8));
      String hex = escape.group(1);
      bytes.write(
          hex != null ? Integer.parseInt(hex, 16) : escape.group().endsWith("n") ? '\n' : '\\');
    }
    bytes.writeBytes(shown.substring(done).getBytes(UTF_8));
    return FilePath.of(bytes.toByteArray());
  }
}
