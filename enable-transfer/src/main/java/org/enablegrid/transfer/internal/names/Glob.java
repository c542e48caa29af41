package org.enablegrid.transfer.internal.names;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * A pattern for paths. The JDK's own needs names that the locale can encode, and its regular
 * expressions take exponential time on many stars; this takes at most pattern times path.
 */
public final class Glob {
  private static final int MAX_CHARS = 4096;

  /** One character of a name, or with {@code repeats} any number of them. */
  private record Token(IntPredicate accepts, boolean repeats) {}

  /** For each name, its tokens; none for {@code **}. */
  private final List<List<Token>> names = new ArrayList<>();

  private final boolean anchored;
  private final boolean directoriesOnly;

  private Glob(String pattern) {
    anchored = pattern.startsWith("/") || pattern.startsWith("./");
    directoriesOnly = pattern.endsWith("/");
    for (String name : pattern.split("/", -1)) {
      if (!name.isEmpty() && !name.equals(".")) {
        names.add(name.equals("**") ? List.of() : tokens(name.codePoints().toArray()));
      }
    }
  }

  /**
   * Reads a pattern.
   *
   * @throws IllegalArgumentException if the pattern is empty, too long or has an open bracket
   */
  public static Glob of(String pattern) {
    if (pattern.length() > MAX_CHARS) {
      throw new IllegalArgumentException("a pattern is longer than " + MAX_CHARS + " characters");
    }
    Glob glob = new Glob(pattern);
    if (glob.names.isEmpty()) {
      throw new IllegalArgumentException("a pattern names nothing; give one such as '*.tmp'");
    }
    return glob;
  }

  private static List<Token> tokens(int[] name) {
    List<Token> tokens = new ArrayList<>();
    int next = 0;
    while (next < name.length) {
      int c = name[next++];
      if (c == '*' || c == '?') {
        tokens.add(new Token(any -> true, c == '*'));
      } else if (c == '[') {
        next = addSet(name, next, tokens);
      } else {
        int literal = c == '\\' && next < name.length ? name[next++] : c;
        tokens.add(new Token(other -> other == literal, false));
      }
    }
    return tokens;
  }

  /** Reads what follows a bracket, and returns where the set ends. */
  private static int addSet(int[] name, int start, List<Token> tokens) {
    boolean negated = start < name.length && (name[start] == '!' || name[start] == '^');
    int first = negated ? start + 1 : start;
    BitSet members = new BitSet();
    int next = first;
    while (next < name.length && (next == first || name[next] != ']')) {
      boolean range = next + 2 < name.length && name[next + 1] == '-' && name[next + 2] != ']';
      int last = range ? name[next + 2] : name[next];
      members.set(Math.min(name[next], last), Math.max(name[next], last) + 1);
      next += range ? 3 : 1;
    }
    if (next >= name.length) {
      throw new IllegalArgumentException(
          "a pattern has [ without ]; write \\[ for the bracket itself");
    }
    tokens.add(new Token(c -> members.get(c) != negated, false));
    return next + 1;
  }

  /** Whether the path with these names matches, or a directory above it does. */
  public boolean covers(String[] path, boolean directory) {
    // Entry i: the pattern so far can end just before the path's name i.
    boolean[] reached = new boolean[path.length + 1];
    Arrays.fill(reached, 0, anchored ? 1 : path.length, true);
    for (List<Token> name : names) {
      if (name.isEmpty()) {
        for (int i = 1; i <= path.length; i++) {
          reached[i] |= reached[i - 1];
        }
      } else {
        for (int i = path.length; i > 0; i--) {
          reached[i] = reached[i - 1] && matches(name, path[i - 1]);
        }
        reached[0] = false;
      }
    }
    int lastEnd = directoriesOnly && !directory ? path.length - 1 : path.length;
    for (int i = 1; i <= lastEnd; i++) {
      if (reached[i]) {
        return true;
      }
    }
    return false;
  }

  /** On a mismatch only the latest star takes one more character, which is enough. */
  private static boolean matches(List<Token> tokens, String name) {
    int token = 0;
    int at = 0;
    int afterStar = -1;
    int starEnd = 0;
    while (at < name.length()) {
      if (token < tokens.size() && tokens.get(token).repeats) {
        afterStar = ++token;
        starEnd = at;
      } else if (token < tokens.size() && tokens.get(token).accepts.test(name.codePointAt(at))) {
        token++;
        at = name.offsetByCodePoints(at, 1);
      } else if (afterStar >= 0) {
        token = afterStar;
        starEnd = name.offsetByCodePoints(starEnd, 1);
        at = starEnd;
      } else {
        return false;
      }
    }
    while (token < tokens.size() && tokens.get(token).repeats) {
      token++;
    }
    return token == tokens.size();
  }
}
