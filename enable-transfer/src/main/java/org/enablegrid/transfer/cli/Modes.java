package org.enablegrid.transfer.cli;

import org.enablegrid.transfer.model.TransferRequest;

/** Reads permission bits. What is refused throws IllegalArgumentException. */
final class Modes {
  private Modes() {}

  static int file(String text) {
    return octal(text, 0777, "a file's mode in octal, such as 0664");
  }

  /** May be setgid or sticky. */
  static int directory(String text) {
    return octal(text, 03777, "a directory's mode in octal, such as 0775 or 2775");
  }

  /** Applies {@code 0664}, which is for files, or rsync's {@code D2775,F664}. */
  static TransferRequest chmod(TransferRequest request, String text) {
    TransferRequest changed = request;
    for (String item : text.split(",", -1)) {
      String mode = item.strip();
      if (mode.regionMatches(true, 0, "D", 0, 1)) {
        changed = changed.withDirectoryMode(directory(mode.substring(1)));
      } else {
        boolean marked = mode.regionMatches(true, 0, "F", 0, 1);
        changed = changed.withFileMode(file(marked ? mode.substring(1) : mode));
      }
    }
    return changed;
  }

  private static int octal(String text, int allowed, String expected) {
    boolean digits = text.chars().allMatch(c -> c >= '0' && c <= '7');
    if (!digits || text.length() < 3 || text.length() > 5 || Integer.parseInt(text, 8) > allowed) {
      throw new IllegalArgumentException(OsText.quote(text) + " is not " + expected);
    }
    return Integer.parseInt(text, 8);
  }
}
