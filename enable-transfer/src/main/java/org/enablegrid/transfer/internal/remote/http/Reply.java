package org.enablegrid.transfer.internal.remote.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.transfer.internal.names.HttpDates;

/**
 * A server's last word on a request.
 *
 * @param from who gave it, after any redirects
 * @param body empty where it was streamed or not wanted
 */
@SuppressWarnings("ArrayRecordComponent") // Replies are never compared.
record Reply(Request request, Url from, int status, HttpHeaders headers, byte[] body) {
  static final int OK = 200;
  static final int PARTIAL = 206;
  static final int MULTI_STATUS = 207;
  static final int BAD_REQUEST = 400;
  static final int UNAUTHORIZED = 401;
  static final int FORBIDDEN = 403;
  static final int NOT_FOUND = 404;
  static final int NOT_ALLOWED = 405;
  static final int GONE = 410;
  static final int PRECONDITION_FAILED = 412;
  static final int NO_SUCH_RANGE = 416;
  static final int NOT_IMPLEMENTED = 501;

  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("(?i)bytes[ =](\\d{1,18})-(\\d{1,18})/(\\d{1,18}|\\*)");

  /**
   * @param totalBytes -1 if the server does not say
   */
  record Part(long offset, long end, long totalBytes) {}

  Reply withBody(byte[] bytes) {
    return new Reply(request, from, status, headers, bytes);
  }

  boolean isSuccess() {
    return status / 100 == 2;
  }

  boolean isAbsent() {
    return status == NOT_FOUND || status == GONE;
  }

  boolean isUnsupported() {
    return status == NOT_ALLOWED || status == NOT_IMPLEMENTED;
  }

  boolean isRedirect() {
    return REDIRECTS.contains(status) && headers.contains("Location");
  }

  /** A web server says that a name is a directory by redirecting to it with a slash. */
  boolean addsSlash() {
    try {
      if (!isRedirect() || from.path().endsWith("/")) {
        return false;
      }
      Url next = from.resolve(header("Location"));
      return next.path().endsWith("/") && next.file().equals(from.file());
    } catch (IllegalArgumentException elsewhere) {
      return false;
    }
  }

  /** Empty if absent. */
  String header(String name) {
    return headers.get(name, "").strip();
  }

  /** -1 if unknown. */
  long contentBytes() {
    String length = header("Content-Length");
    return length.matches("\\d{1,18}") ? Long.parseLong(length) : -1;
  }

  Optional<Part> part() {
    Matcher range = CONTENT_RANGE.matcher(header("Content-Range"));
    if (!range.matches()) {
      return Optional.empty();
    }
    long totalBytes = range.group(3).equals("*") ? -1 : Long.parseLong(range.group(3));
    return Optional.of(
        new Part(Long.parseLong(range.group(1)), Long.parseLong(range.group(2)) + 1, totalBytes));
  }

  Optional<Instant> modified() {
    return HttpDates.parse(header("Last-Modified"));
  }

  /** An entity tag as a {@link FileInfo#version}; 0 for none. Apache's are weak for a second. */
  static long version(String entityTag) {
    long hash = 0;
    for (byte b : entityTag.replaceFirst("^W/", "").replace("\"", "").getBytes(UTF_8)) {
      hash = (hash ^ b) * 0x9E3779B97F4A7C15L;
    }
    return hash;
  }

  /** How long the server asks to be left alone. A date counts from the server's own clock. */
  Optional<Duration> retryAfter() {
    String value = header("Retry-After");
    if (value.matches("\\d{1,9}")) {
      return Optional.of(Duration.ofSeconds(Long.parseLong(value)));
    }
    return HttpDates.parse(value)
        .map(
            then ->
                Duration.between(HttpDates.parse(header("Date")).orElseGet(Instant::now), then));
  }
}
