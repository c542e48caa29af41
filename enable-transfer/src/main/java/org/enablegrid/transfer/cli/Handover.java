package org.enablegrid.transfer.cli;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs another program in egrid's place. */
final class Handover {
  /** As a shell has it. */
  static final int NOT_FOUND = 127;

  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

  private Handover() {}

  /**
   * A JVM cannot {@code exec}. The launcher can, and names a pipe for the line in {@code
   * EGRID_HANDOVER}. Without the launcher the program is a child, which a signal ends by SIGTERM.
   */
  static int run(List<String> words, Context context) throws IOException, InterruptedException {
    Optional<String> pipe = context.environment().get("EGRID_HANDOVER");
    if (pipe.isPresent()) {
      try (OutputStream launcher = new FileOutputStream(pipe.get(), true)) {
        launcher.write(OsText.encode(shellLine(words)));
      }
      return ExitCode.DONE;
    }
    Process child = new ProcessBuilder(words).inheritIO().start();
    context.interruption().onRequest(child::destroy);
    return child.waitFor();
  }

  /** Whether a shell would find the program. Without a PATH only the attempt can tell. */
  static boolean exists(String program, Environment environment) {
    Optional<String> path = environment.get("PATH");
    if (program.isEmpty() || (path.isEmpty() && !program.contains("/"))) {
      return !program.isEmpty();
    }
    Stream<Path> candidates =
        program.contains("/")
            ? Stream.of(environment.path(program))
            : Stream.of(path.orElseThrow().split(":", -1))
                .map(entry -> environment.path((entry.isEmpty() ? "." : entry) + "/" + program));
    return candidates.anyMatch(Files::isRegularFile);
  }

  /** One line of ASCII from which bash gets exactly these words, in any locale. */
  static String shellLine(List<String> words) {
    StringJoiner line = new StringJoiner(" ");
    words.forEach(word -> line.add(quote(word)));
    return line.toString();
  }

  private static String quote(String word) {
    if (PLAIN.matcher(word).matches()) {
      return word;
    }
    if (word.chars().allMatch(Handover::isPrintable)) {
      return "'" + word.replace("'", "'\\''") + "'";
    }
    StringBuilder quoted = new StringBuilder("$'");
    for (byte b : OsText.encode(word)) {
      if (isPrintable(b) && b != '\'' && b != '\\') {
        quoted.append((char) b);
      } else {
        quoted.append(String.format("\\%03o", Byte.toUnsignedInt(b)));
      }
    }
    return quoted.append('\'').toString();
  }

  private static boolean isPrintable(int c) {
    return c >= ' ' && c <= '~';
  }
}
