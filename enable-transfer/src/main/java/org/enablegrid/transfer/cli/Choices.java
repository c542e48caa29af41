package org.enablegrid.transfer.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The names that enum constants have on the command line and in JSON. */
final class Choices {
  private Choices() {}

  static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** For verdicts and findings, as in {@code receive-window}. */
  static String hyphenated(Enum<?> constant) {
    return name(constant).replace('_', '-');
  }

  /** Ignores case and hyphens, so {@code SHA-256} is {@code sha256}. */
  static <E extends Enum<E>> E parse(String text, E[] constants) {
    List<String> names = new ArrayList<>();
    for (E constant : constants) {
      if (constant.name().equalsIgnoreCase(text.replace("-", ""))) {
        return constant;
      }
      names.add(name(constant));
    }
    throw Spelling.notOneOf(text, names);
  }

  static boolean yesOrNo(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "yes", "true", "on", "1" -> true;
      case "no", "false", "off", "0" -> false;
      default -> throw new IllegalArgumentException(OsText.quote(text) + " is not yes or no");
    };
  }
}
