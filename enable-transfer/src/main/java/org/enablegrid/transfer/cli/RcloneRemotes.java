package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds where rclone's {@code remote:path} leads: in the operand itself, or in rclone.conf. */
final class RcloneRemotes {
  private static final Pattern REMOTE =
      Pattern.compile(":?(\\w[\\w .+@-]*)(,.*)?:.*", Pattern.DOTALL);
  private static final Pattern INLINE =
      Pattern.compile(",(?:url|host|endpoint)=(?:['\"]([^'\"]+)|([^,:]+))");
  private static final Pattern SETTING = Pattern.compile("(?:url|host|endpoint)\\s*=\\s*(.+)");

  private RcloneRemotes() {}

  static boolean isRemote(String operand) {
    return REMOTE.matcher(operand).matches();
  }

  /** The URLs or hosts of the line's remotes. */
  static List<String> addresses(ToolLine line, Environment environment) {
    List<String> addresses = new ArrayList<>();
    for (String operand : line.operands()) {
      Matcher remote = REMOTE.matcher(operand);
      if (!remote.matches()) {
        continue;
      }
      Matcher inline = INLINE.matcher(operand);
      if (inline.find()) {
        addresses.add(inline.group(inline.group(1) == null ? 2 : 1));
      } else {
        configured(remote.group(1), configFile(line, environment)).ifPresent(addresses::add);
      }
    }
    return addresses;
  }

  private static Path configFile(ToolLine line, Environment environment) {
    Optional<Path> named =
        line.value(List.of("--config"))
            .filter(name -> !name.isEmpty())
            .or(() -> environment.get("RCLONE_CONFIG"))
            .map(environment::path);
    Path usual =
        environment
            .get("XDG_CONFIG_HOME")
            .map(environment::path)
            .orElse(environment.userHome().resolve(".config"))
            .resolve("rclone/rclone.conf");
    return named.orElse(
        Files.exists(usual) ? usual : environment.userHome().resolve(".rclone.conf"));
  }

  /** An encrypted file has no sections, and so gives nothing. */
  private static Optional<String> configured(String name, Path file) {
    List<String> lines;
    try {
      // A pipe could be read only once, and that is for rclone to do.
      lines = Files.isRegularFile(file) ? TextFile.lines(file) : List.of();
    } catch (IOException forRcloneToReport) {
      return Optional.empty();
    }
    return lines.stream()
        .dropWhile(text -> !text.equals("[" + name + "]"))
        .skip(1)
        .takeWhile(text -> !text.startsWith("["))
        .map(SETTING::matcher)
        .filter(Matcher::matches)
        .findFirst()
        .map(setting -> setting.group(1));
  }
}
