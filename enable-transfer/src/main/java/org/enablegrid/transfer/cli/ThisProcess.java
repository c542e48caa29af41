package org.enablegrid.transfer.cli;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the process was started with. The JVM decodes it by the locale, and under cron's {@code
 * LC_ALL=C} loses every byte above 127, so what looks damaged is read again from {@code /proc}.
 */
final class ThisProcess {
  private ThisProcess() {}

  static List<String> arguments(String[] decoded) {
    if (!mayBeDamaged(String.join("", decoded))) {
      return List.of(decoded);
    }
    List<String> line = readStrings("/proc/self/cmdline");
    if (line.size() <= decoded.length) {
      return List.of(decoded);
    }
    // The JVM's own options come first. Arguments that it read from an @file are not there at all.
    List<String> exact = line.subList(line.size() - decoded.length, line.size());
    for (int i = 0; i < decoded.length; i++) {
      if (!mayBeDamaged(decoded[i]) && !decoded[i].equals(exact.get(i))) {
        return List.of(decoded);
      }
    }
    return exact;
  }

  static Environment environment() {
    Map<String, String> variables = new HashMap<>(System.getenv());
    if (mayBeDamaged(String.join("", variables.values()))) {
      for (String assignment : readStrings("/proc/self/environ")) {
        int equals = assignment.indexOf('=');
        if (equals > 0) {
          variables.put(assignment.substring(0, equals), assignment.substring(equals + 1));
        }
      }
    }
    // The JVM resolves relative paths against its damaged copy of the directory's name.
    boolean damaged = mayBeDamaged(System.getProperty("user.dir"));
    return new Environment(variables, damaged ? readLink("/proc/self/cwd") : Path.of(""));
  }

  /** {@code System.console()} speaks only of standard input and output. */
  static boolean errorsGoToTerminal() {
    String device = readLink("/proc/self/fd/2").toString();
    return (device.startsWith("/dev/pts/") || device.startsWith("/dev/tty"))
        && !"dumb".equals(System.getenv("TERM"));
  }

  private static boolean mayBeDamaged(String text) {
    return !OsText.isAscii(text) || text.indexOf('?') >= 0;
  }

  /** The NUL-terminated strings in a file; none on a system without it. */
  private static List<String> readStrings(String file) {
    try (InputStream in = new FileInputStream(file)) {
      List<String> strings = List.of(OsText.decode(in.readAllBytes()).split("\0", -1));
      return strings.subList(0, strings.size() - 1);
    } catch (IOException e) {
      return List.of();
    }
  }

  /** The link's target; the empty path on a system without it. */
  private static Path readLink(String link) {
    try {
      return Files.readSymbolicLink(Path.of(link));
    } catch (IOException e) {
      return Path.of("");
    }
  }
}
