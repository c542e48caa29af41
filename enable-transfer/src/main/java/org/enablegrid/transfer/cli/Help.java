package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** Answers {@code --help} and {@code --version}, and a line that names no command. */
final class Help {
  static final String SUMMARY = "Moves data between sites as fast as each path allows.";
  private static final String HEADER =
      "Usage: egrid COMMAND [OPTIONS] [ARGUMENTS]\n" + SUMMARY + "\n\n";
  static final String FOOTER =
      """

      A location is a local path or SITE:path. Every command has --help and --json.
      Exit codes: 0 done, 1 failed, 2 usage, 3 some files succeeded and some failed.""";

  private final Console console;

  Help(Console console) {
    this.console = console;
  }

  /** The end of a usage error. */
  static String hint(Commands command) {
    return "; see 'egrid " + command.title() + " --help'";
  }

  int of(Commands command) {
    return show("help", Picocli.usage(command, command.create().syntax()).stripTrailing());
  }

  int withoutCommand(List<String> line) throws IOException {
    List<String> words = new ArrayList<>(line);
    words.remove(Option.JSON.name());
    if (words.equals(List.of("--version"))) {
      return show("version", (console.isJson() ? "" : "egrid ") + version());
    }
    boolean asked = words.removeAll(Option.HELP.names()) || words.indexOf("help") == 0;
    words.remove("help");
    Commands command = Commands.find(words);
    if (asked && command != null) {
      return of(command);
    }
    if (words.isEmpty()) {
      if (asked) {
        return show("help", overview(List.of(Commands.values())));
      }
      console.note(overview(List.of(Commands.values())));
      throw new UsageException("give one of these commands");
    }
    String first = words.get(0);
    List<Commands> group =
        Stream.of(Commands.values()).filter(c -> c.title().startsWith(first + " ")).toList();
    if (asked && !group.isEmpty()) {
      return show("help", overview(group));
    }
    throw group.isEmpty() ? unknown(first) : incomplete(first, group);
  }

  private static UsageException unknown(String word) {
    List<String> names =
        Stream.of(Commands.values()).map(c -> c.title().split(" ", -1)[0]).toList();
    return new UsageException(
        OsText.quote(word)
            + " is not a command"
            + Spelling.suggestion(word, names).orElse("; see 'egrid --help'"));
  }

  private static UsageException incomplete(String word, List<Commands> group) {
    List<String> verbs = group.stream().map(c -> c.title().substring(word.length() + 1)).toList();
    return new UsageException(word + " must be followed by one of " + String.join(", ", verbs));
  }

  private static String overview(List<Commands> commands) {
    StringBuilder text = new StringBuilder(HEADER);
    for (Commands command : commands) {
      text.append(String.format("  %-14s %s%n", command.title(), command.summary()));
    }
    return text + FOOTER;
  }

  static String version() throws IOException {
    Properties build = new Properties();
    String resource = "/META-INF/maven/org.enablegrid/enable-transfer/pom.properties";
    try (InputStream in = Help.class.getResourceAsStream(resource)) {
      if (in != null) {
        build.load(in);
      }
    }
    return build.getProperty("version", "unpackaged");
  }

  private int show(String field, String text) {
    if (console.isJson()) {
      console.json().put(field, text);
    } else {
      console.print(text);
    }
    return ExitCode.DONE;
  }
}
