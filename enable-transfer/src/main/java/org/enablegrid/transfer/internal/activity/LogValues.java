package org.enablegrid.transfer.internal.activity;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.enablegrid.transfer.model.FilePath;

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
