package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One {@code key = value} line of a file. A {@code #} at the start of a line or after a blank
 * starts a comment, unless the value is in quotes. Keys ignore case, and {@code _} in them is
 * {@code -}.
 */
record Assignment(Path file, int line, String key, String value) {
  private static final String OPENING_QUOTES = "\"'“‘";
  private static final String CLOSING_QUOTES = "\"'”’";

  /**
   * Reads every assignment in a file.
   *
   * @throws UsageException for a line that is not one
   */
  static List<Assignment> readAll(Path file) throws IOException {
    return parseAll(file, TextFile.lines(file));
  }

  /** The assignments in trimmed lines. Errors name {@code file}. */
  static List<Assignment> parseAll(Path file, List<String> lines) {
    List<Assignment> assignments = new ArrayList<>();
    int number = 0;
    for (String line : lines) {
      number++;
      if (!line.isEmpty() && !line.startsWith("#") && !line.startsWith(";")) {
        assignments.add(parse(file, number, line));
      }
    }
    return assignments;
  }

  /** The value's items, which commas or blanks separate. */
  static List<String> items(String value) {
    List<String> items = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= value.length(); end++) {
      if (end == value.length()
          || value.charAt(end) == ','
          || TextFile.isBlank(value.charAt(end))) {
        if (end > start) {
          items.add(value.substring(start, end));
        }
        start = end + 1;
      }
    }
    return items;
  }

  /** An error at this line. */
  UsageException error(String clause) {
    return error(file, line, clause);
  }

  /** For a key that is none of these. */
  UsageException unknownKey(List<String> known) {
    String nearest = Spelling.nearest(key, known).orElseThrow();
    return error("unknown key " + OsText.quote(key) + "; the nearest is '" + nearest + "'");
  }

  private static UsageException error(Path file, int line, String clause) {
    return new UsageException(OsText.show(file) + ":" + line + ": " + printable(clause));
  }

  /** The library's messages quote a value as it is. */
  private static String printable(String clause) {
    return clause.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
  }

  private static Assignment parse(Path file, int number, String line) {
    int equals = line.indexOf('=');
    if (equals <= 0) {
      // The line is not shown: it may be a token.
      throw error(file, number, "expected 'key = value', or a comment that starts with #");
    }
    String key =
        TextFile.trim(line.substring(0, equals)).toLowerCase(Locale.ROOT).replace('_', '-');
    String rest = line.substring(equals + 1);
    String value = TextFile.trim(rest);
    int quote = value.isEmpty() ? -1 : OPENING_QUOTES.indexOf(value.charAt(0));
    if (quote < 0) {
      return new Assignment(file, number, key, withoutComment(rest));
    }
    int end = value.indexOf(CLOSING_QUOTES.charAt(quote), 1);
    if (end < 0 || !withoutComment(value.substring(end + 1)).isEmpty()) {
      throw error(file, number, "a value that starts with a quote must end with one");
    }
    return new Assignment(file, number, key, value.substring(1, end));
  }

  private static String withoutComment(String text) {
    for (int i = 1; i < text.length(); i++) {
      if (text.charAt(i) == '#' && TextFile.isBlank(text.charAt(i - 1))) {
        return TextFile.trim(text.substring(0, i));
      }
    }
    return TextFile.trim(text);
  }
}
