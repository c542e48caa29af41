package org.enablegrid.transfer.internal.names;

import io.netty.handler.codec.DateFormatter;
import java.time.Instant;
import java.util.Date;
import java.util.Optional;

/** Dates in HTTP's headers. */
public final class HttpDates {
  /** Netty throws for a longer text, where it gives null for any other that is no date. */
  private static final int MAX_CHARS = 64;

  private HttpDates() {}

  /** Any of the three forms. What is none of them is to be ignored (RFC 9110, 13.1.3). */
  @SuppressWarnings("JavaUtilDate")
  public static Optional<Instant> parse(String text) {
    return text.length() > MAX_CHARS
        ? Optional.empty()
        : Optional.ofNullable(DateFormatter.parseHttpDate(text)).map(Date::toInstant);
  }
}
