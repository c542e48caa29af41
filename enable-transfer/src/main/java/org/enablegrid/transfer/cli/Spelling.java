package org.enablegrid.transfer.cli;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the valid name that a mistyped one is nearest to. */
final class Spelling {
  /** Longer than any valid name; bounds the work on a long line of something else. */
  private static final int MAX_COMPARED_CHARS = 80;

  private Spelling() {}

  static Optional<String> nearest(String typed, Collection<String> names) {
    return names.stream().min(Comparator.comparingInt(name -> distance(typed, name)));
  }

  /** "; did you mean ...?", if a name is near enough to be what was meant. */
  static Optional<String> suggestion(String typed, Collection<String> names) {
    return nearest(typed, names)
        .filter(
            name ->
                distance(typed, name) <= Math.max(1, typed.length() / 3)
                    || (typed.length() > 2 && name.startsWith(typed)))
        .map(name -> "; did you mean '" + name + "'?");
  }

  /** Refuses a word that is none of the names, and gives them all. */
  static IllegalArgumentException notOneOf(String typed, Collection<String> names) {
    return new IllegalArgumentException(
        OsText.quote(typed)
            + " is not one of "
            + String.join(", ", names)
            + suggestion(typed, names).orElse(""));
  }

  /** The edits from one to the other, ignoring case. Swapping two neighbours is one edit. */
  private static int distance(String typed, String name) {
    String a =
        typed.substring(0, Math.min(typed.length(), MAX_COMPARED_CHARS)).toLowerCase(Locale.ROOT);
    String b = name.toLowerCase(Locale.ROOT);
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
