package org.enablegrid.transfer.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.model.Abilities;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.cli.WrapTool.Addition;
import org.enablegrid.transfer.cli.WrapTool.HostRule;
import org.enablegrid.transfer.cli.WrapTool.Place;

/** The tools that {@code egrid wrap} knows: the built-in ones, and the user's in their place. */
final class WrapTable {
  static final String FILE_NAME = "wrap.conf";
  static final String STREAMS = "{streams}";
  static final String BUFFER = "{buffer}";
  static final String SHARE = "{share}";
  static final String CHUNK = "{chunk}";
  static final List<String> KEYS =
      List.of(
          "tool",
          "host",
          "direction",
          "reversed-by",
          "takes-value",
          "only-if",
          "leave-if",
          "script",
          "sets-buffers",
          "max-buffer",
          "max-streams",
          "default-streams",
          "dials-back",
          "streams",
          "buffer");

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^{}]*}");

  private final Map<String, WrapTool> tools = new HashMap<>();

  private WrapTable() {}

  /**
   * Reads both tables. The user's need not exist.
   *
   * @throws UsageException with the file and line of the first mistake
   */
  static WrapTable read(Path usersFile) throws IOException {
    WrapTable table = new WrapTable();
    try (InputStream builtIn = requireNonNull(WrapTable.class.getResourceAsStream(FILE_NAME))) {
      table.add(Assignment.parseAll(Path.of(FILE_NAME), TextFile.lines(builtIn)));
    }
    if (Files.exists(usersFile)) {
      table.add(Assignment.readAll(usersFile));
    }
    return table;
  }

  /** The entry for a program, which may be given by its path. */
  Optional<WrapTool> find(String program) {
    return Optional.ofNullable(tools.get(lower(program.substring(program.lastIndexOf('/') + 1))));
  }

  private void add(List<Assignment> lines) {
    int start = 0;
    for (int end = 1; end <= lines.size(); end++) {
      if (end == lines.size() || lines.get(end).key().equals("tool")) {
        addTool(lines.subList(start, end));
        start = end;
      }
    }
  }

  private void addTool(List<Assignment> lines) {
    Assignment heading = lines.get(0);
    if (!heading.key().equals("tool")) {
      throw heading.error("an entry must start with 'tool = NAME'");
    }
    WrapTool tool = new WrapTool();
    for (Assignment line : lines) {
      if (Assignment.items(line.value()).isEmpty()) {
        throw line.error(line.key() + " has no value; give one or remove the line");
      }
      try {
        set(tool, line);
      } catch (IllegalArgumentException e) {
        throw line.error(line.key() + ": " + e.getMessage());
      }
    }
    check(tool, heading);
    Assignment.items(heading.value()).forEach(name -> tools.put(lower(name), tool));
  }

  private static void check(WrapTool tool, Assignment heading) {
    if (tool.hostRules.isEmpty()) {
      throw heading.error("this tool has no 'host' line; say where its command names the peer");
    }
    for (Addition addition : tool.additions) {
      if (addition.forStreams() && tool.maxStreams == 1) {
        throw heading.error("this tool has a 'streams' line, so it needs 'max-streams' above 1");
      }
      if (!addition.forStreams() && tool.buffers == Abilities.Buffers.NONE) {
        throw heading.error("this tool has a 'buffer' line, so it needs 'sets-buffers'");
      }
    }
  }

  private static void set(WrapTool tool, Assignment line) {
    String value = line.value();
    List<String> items = Assignment.items(value);
    switch (line.key()) {
      case "tool" -> items.forEach(WrapTable::checkName);
      case "host" -> addHostRule(tool, items);
      case "direction" -> tool.direction = Choices.parse(value, Direction.values());
      case "reversed-by" -> tool.reversedBy.addAll(items);
      case "takes-value" -> tool.takesValue.addAll(options(items));
      case "only-if" -> tool.onlyIf.addAll(items);
      case "leave-if" -> tool.leaveIf.addAll(items);
      case "script" -> {
        tool.scriptOptions.addAll(options(items));
        tool.takesValue.addAll(items);
      }
      case "sets-buffers" -> tool.buffers = Choices.parse(value, Abilities.Buffers.values());
      case "max-buffer" -> tool.maxBufferBytes = Units.bufferBytes(value);
      case "max-streams" -> tool.maxStreams = Units.integer(value, 1, 1000);
      case "default-streams" -> tool.defaultStreams = Units.integer(value, 1, 1000);
      case "dials-back" -> tool.dialsBack = Choices.yesOrNo(value);
      case "streams", "buffer" -> tool.additions.add(addition(line.key().equals("streams"), value));
      default -> throw line.unknownKey(KEYS);
    }
  }

  /** An entry under a name that no program has would silently never apply. */
  private static void checkName(String name) {
    if (!name.matches("[\\w.+-]*[\\w+]")) {
      throw new IllegalArgumentException(
          OsText.quote(name) + " is not a program's name; write it in ASCII, without a directory");
    }
  }

  private static void addHostRule(WrapTool tool, List<String> items) {
    List<String> names = items.subList(1, items.size());
    Place place =
        switch (lower(items.get(0))) {
          case "url" -> Place.URL;
          case "option" -> Place.OPTION;
          case "operand" -> Place.OPERAND;
          case "rclone-remote" -> Place.RCLONE_REMOTE;
          default ->
              throw Spelling.notOneOf(
                  items.get(0), List.of("url", "option", "operand", "rclone-remote"));
        };
    if (names.isEmpty() == (place == Place.URL || place == Place.OPTION)) {
      throw new IllegalArgumentException(
          "write 'url SCHEME...', 'option NAME...', 'operand' or 'rclone-remote'");
    }
    if (place == Place.OPTION) {
      tool.takesValue.addAll(options(names));
    }
    tool.hostRules.add(
        new HostRule(
            place, place == Place.URL ? names.stream().map(WrapTable::lower).toList() : names));
  }

  private static List<String> options(List<String> names) {
    for (String name : names) {
      if (!name.startsWith("-")) {
        throw new IllegalArgumentException(OsText.quote(name) + " is no option; start it with '-'");
      }
    }
    return names;
  }

  private static Addition addition(boolean forStreams, String value) {
    List<String> words = new ArrayList<>();
    List<String> unless = new ArrayList<>();
    List<String> current = words;
    // Only blanks part the words, since a flag's value may hold commas.
    for (String word : value.split("[\\s\\p{Z}]+", -1)) {
      if (word.equalsIgnoreCase("unless")) {
        current = unless;
      } else if (!word.isEmpty()) {
        current.add(word);
      }
    }
    if (words.isEmpty()) {
      throw new IllegalArgumentException("give the words to add before 'unless'");
    }
    words.replaceAll(
        word -> PLACEHOLDER.matcher(word).replaceAll(name -> placeholder(name.group())));
    return new Addition(forStreams, words, Assignment.items(String.join(" ", unless)));
  }

  private static String placeholder(String typed) {
    List<String> names = List.of(STREAMS, BUFFER, SHARE, CHUNK);
    if (!names.contains(lower(typed))) {
      throw Spelling.notOneOf(typed, names);
    }
    return Matcher.quoteReplacement(lower(typed));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
