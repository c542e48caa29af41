package org.enablegrid.transfer.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;

/** What {@code md5sum} or {@code sha256sum} prints, plain or with {@code --tag}. */
final class ChecksumList implements ListFile.Entries {
  static final String HEX = "\\p{XDigit}{32}|\\p{XDigit}{64}";

  private static final Pattern PLAIN =
      Pattern.compile("(?s)(?<escaped>\\\\?)(?<hex>" + HEX + ")\\h+\\*?(?<name>.+)");
  private static final Pattern TAGGED =
      Pattern.compile(
          "(?si)(?<escaped>\\\\?)(?:MD5|SHA2?-?256) ?\\((?<name>.+)\\) ?= ?(?<hex>" + HEX + ")");

  private final ListedPaths parser;
  private final Map<FilePath, String> checksums = new LinkedHashMap<>();

  ChecksumList(Location source) {
    this.parser = new ListedPaths(source);
  }

  static boolean isEntry(String line) {
    return PLAIN.matcher(line).matches() || TAGGED.matcher(line).matches();
  }

  Map<FilePath, String> checksums() {
    return checksums;
  }

  @Override
  public void line(String text) {
    Matcher entry = PLAIN.matcher(text);
    if (!entry.matches() && !entry.usePattern(TAGGED).matches()) {
      throw new IllegalArgumentException(
          OsText.quote(text)
              + " is not a checksum and a name; give what md5sum or sha256sum prints");
    }
    String name = entry.group("name");
    add(
        parser.parse(entry.group("escaped").isEmpty() ? name : unescaped(name)),
        entry.group("hex"));
  }

  @Override
  public void exact(String text) {
    line(text);
  }

  void add(FilePath path, String hex) {
    String earlier = checksums.put(path, hex);
    if (earlier != null && !earlier.equalsIgnoreCase(hex)) {
      throw new IllegalArgumentException(path + " has two different checksums; keep the right one");
    }
  }

  private static String unescaped(String name) {
    StringBuilder plain = new StringBuilder();
    int next = 0;
    while (next < name.length()) {
      char c = name.charAt(next++);
      if (c == '\\' && next < name.length()) {
        c = name.charAt(next++);
        c = c == 'n' ? '\n' : c == 'r' ? '\r' : c;
      }
      plain.append(c);
    }
    return plain.toString();
  }
}
