package org.enablegrid.transfer.internal.activity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.meter.TransferMeters;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;

/** Quotes the values of a log line, so that no user's text can end its value or the line. */
final class LogValues {
  private LogValues() {}

  static String quote(String text) {
    return quoteEscaped(FilePath.escape(text.getBytes(UTF_8)));
  }

  static String quoteEscaped(String text) {
    return '"' + text.replace("\"", "\\\"") + '"';
  }
}
