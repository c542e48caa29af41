package org.enablegrid.transfer.cli;

import java.util.List;
import java.util.stream.Collectors;
import org.enablegrid.transfer.model.Site;

/** Reads a token from the places where people put one. No error shows it. */
final class TokenText {
  private TokenText() {}

  /**
   * The token in these trimmed lines.
   *
   * @param source what an error calls them
   */
  static String parse(List<String> lines, String source) {
    // Mail and terminals fold a long line.
    String token =
        lines.stream().filter(line -> !line.startsWith("#")).collect(Collectors.joining());
    try {
      Site.checkToken(token);
    } catch (IllegalArgumentException e) {
      throw new UsageException(source + ": " + Failures.describe(e));
    }
    return token;
  }

  /** Refuses a token that was put where something else belongs, before an error can show it. */
  static void refuseIn(String text, String place, String wanted) {
    try {
      Site.checkToken(TextFile.trim(text));
    } catch (IllegalArgumentException notAToken) {
      return;
    }
    throw new UsageException(place + " takes " + wanted + ", not the token itself");
  }
}
