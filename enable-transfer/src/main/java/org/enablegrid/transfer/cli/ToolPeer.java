package org.enablegrid.transfer.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.cli.WrapTool.HostRule;

/** The host that another tool will exchange data with, and which way. */
record ToolPeer(String host, Direction direction) {
  /**
   * A URL, or a host alone. {@code java.net.URI} refuses the blanks and globs that tools accept.
   */
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?:(?<scheme>[A-Za-z][\\w+.-]*)://)?(?:[^/]*@)?"
              + "(?<host>\\[[\\p{XDigit}:.]+]|\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*|\\w[\\w.-]*)"
              + "(?<port>:\\d+)?(?:[/?%,].*)?",
          Pattern.DOTALL);

  /** Nothing if the line names no host, or copies between two others. */
  static Optional<ToolPeer> find(WrapTool tool, ToolLine line, Environment environment) {
    List<String> operands = line.operands();
    List<Boolean> remote = new ArrayList<>();
    boolean rclone =
        tool.hostRules.stream().anyMatch(r -> r.place() == WrapTool.Place.RCLONE_REMOTE);
    operands.forEach(word -> remote.add(rclone ? RcloneRemotes.isRemote(word) : isUrl(word)));
    Direction direction = tool.direction;
    if (direction == null) {
      int last = remote.size() - 1;
      boolean toRemote = last > 0 && remote.get(last);
      // rclone carries such a copy itself, but over two paths.
      if (toRemote && remote.indexOf(true) < last) {
        return Optional.empty();
      }
      direction = toRemote ? Direction.SEND : Direction.RECEIVE;
    }
    Direction way = line.firstOf(tool.reversedBy).isPresent() ? direction.reversed() : direction;
    return tool.hostRules.stream()
        .flatMap(rule -> addresses(rule, line, environment).stream())
        .map(ADDRESS::matcher)
        .filter(Matcher::matches)
        .findFirst()
        .map(address -> new ToolPeer(address.group("host"), way));
  }

  private static List<String> addresses(HostRule rule, ToolLine line, Environment environment) {
    return switch (rule.place()) {
      case OPTION -> line.value(rule.names()).stream().toList();
      case OPERAND -> line.operands().stream().limit(1).toList();
      case RCLONE_REMOTE -> RcloneRemotes.addresses(line, environment);
      case URL -> {
        List<String> words = new ArrayList<>(line.operands());
        words.addAll(line.scriptWords());
        int open = words.indexOf("open");
        List<String> urls = new ArrayList<>(words);
        urls.removeIf(word -> !hasScheme(word, rule.names()));
        if (open >= line.operands().size()) {
          openedHost(words.subList(open + 1, words.size())).ifPresent(urls::add);
        }
        yield urls;
      }
    };
  }

  /** The host of a script's {@code open [-u USER] [-p PORT] HOST}. */
  private static Optional<String> openedHost(List<String> words) {
    int next = 0;
    while (next < words.size() && words.get(next).startsWith("-")) {
      next += List.of("-d", "--env-password").contains(words.get(next)) ? 1 : 2;
    }
    return words.stream().skip(next).findFirst().filter(word -> !word.contains("://"));
  }

  private static boolean hasScheme(String word, List<String> schemes) {
    Matcher address = ADDRESS.matcher(word);
    if (!address.matches() || address.group("scheme") == null) {
      return false;
    }
    String scheme = address.group("scheme").toLowerCase(Locale.ROOT);
    return schemes.contains(scheme)
        || (address.group("port") != null
            && !address.group("port").equals(":21")
            && schemes.contains(scheme + ":port"));
  }

  private static boolean isUrl(String word) {
    Matcher address = ADDRESS.matcher(word);
    return address.matches()
        && address.group("scheme") != null
        && !address.group("scheme").equalsIgnoreCase("file");
  }
}
