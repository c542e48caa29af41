package org.enablegrid.transfer.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Selection;

/**
 * The file of {@code --manifest}: on each line a source, its destination and perhaps its checksum.
 * The first line shows what separates them. An md5sum file names files that keep their paths.
 */
final class Manifest implements ListFile.Entries {
  private static final String SEPARATORS = "\t,; ";
  private static final Pattern CHECKSUM = Pattern.compile(ChecksumList.HEX);
  private static final Pattern SOURCE_TITLE = Pattern.compile("(?i)source|src|from");
  private static final Pattern CHECKSUM_TITLE =
      Pattern.compile("(?i).*(sum|md5|sha-?\\d|hash|digest).*");
  private static final Pattern DESTINATION_TITLE =
      Pattern.compile("(?i)destination|dest|dst|target|to");

  private final ListedPaths sources;
  private final ListedPaths destinations;
  private final ChecksumList checksums;
  private final Map<FilePath, Selection.Pair> byDestination = new LinkedHashMap<>();
  private char separator;
  private boolean onlyChecksums;

  /** The columns of source, destination and checksum; -1 for none. */
  private int[] columns = {0, 1, 2};

  private int width = columns.length;

  Manifest(Location source, Location destination, ChecksumList checksums) {
    this.sources = new ListedPaths(source);
    this.destinations = new ListedPaths(destination);
    this.checksums = checksums;
  }

  Selection applyTo(Selection selection) {
    if (!onlyChecksums && byDestination.isEmpty()) {
      throw new UsageException("--manifest: the file names no files; check how it was made");
    }
    if (!onlyChecksums) {
      return selection.withPairs(List.copyOf(byDestination.values()));
    }
    return selection.paths().isPresent()
        ? selection
        : selection.withPaths(List.copyOf(checksums.checksums().keySet()));
  }

  @Override
  public void line(String text) {
    if (onlyChecksums || (separator == 0 && ChecksumList.isEntry(text))) {
      onlyChecksums = true;
      checksums.line(text);
      return;
    }
    if (text.matches("sep=.?")
        || text.chars().allMatch(c -> c == '"' || SEPARATORS.indexOf(c) >= 0)) {
      return;
    }
    if (separator == 0) {
      separator = separatorOf(text);
      if (readTitles(split(text, separator))) {
        return;
      }
    }
    List<String> fields = split(text, separator);
    if (!isPair(fields)) {
      throw notAPair(text);
    }
    add(
        new Selection.Pair(sources.parse(field(fields, 0)), destinations.parse(field(fields, 1))),
        field(fields, 2));
  }

  private void add(Selection.Pair pair, String checksum) {
    if (pair.source().isRoot() || pair.destination().isRoot()) {
      throw new IllegalArgumentException("a pair has an empty path; name both of its ends");
    }
    Selection.Pair earlier = byDestination.put(pair.destination(), pair);
    if (earlier != null && !earlier.equals(pair)) {
      throw new IllegalArgumentException(
          earlier.source()
              + " also goes to "
              + pair.destination()
              + "; give each its own destination");
    }
    if (!checksum.isEmpty()) {
      checksums.add(pair.source(), checksum);
    }
  }

  private char separatorOf(String line) {
    for (int i = 0; i < SEPARATORS.length(); i++) {
      char candidate = SEPARATORS.charAt(i);
      List<String> fields = split(line, candidate);
      if (isPair(fields)
          || (column(fields, SOURCE_TITLE) >= 0 && column(fields, DESTINATION_TITLE) >= 0)) {
        return candidate;
      }
    }
    throw notAPair(line);
  }

  private boolean readTitles(List<String> fields) {
    int source = column(fields, SOURCE_TITLE);
    int destination = column(fields, DESTINATION_TITLE);
    if (source < 0 || destination < 0) {
      return false;
    }
    columns = new int[] {source, destination, column(fields, CHECKSUM_TITLE)};
    width = fields.size();
    return true;
  }

  private static int column(List<String> fields, Pattern title) {
    for (int i = 0; i < fields.size(); i++) {
      if (title.matcher(fields.get(i)).matches()) {
        return i;
      }
    }
    return -1;
  }

  private String field(List<String> fields, int role) {
    return columns[role] >= 0 && columns[role] < fields.size() ? fields.get(columns[role]) : "";
  }

  private boolean isPair(List<String> fields) {
    String checksum = field(fields, 2);
    return fields.size() <= width
        && !field(fields, 0).isEmpty()
        && !field(fields, 1).isEmpty()
        && (checksum.isEmpty() || CHECKSUM.matcher(checksum).matches());
  }

  private static IllegalArgumentException notAPair(String line) {
    return new IllegalArgumentException(
        OsText.quote(line)
            + " is not a source, a destination and perhaps an MD5 or SHA-256; separate them as on"
            + " the first line, by a tab, comma or blank, and put such names in double quotes");
  }

  /** Trimmed fields, quoted as in CSV, less empty ones at the end. None if a quote stays open. */
  static List<String> split(String line, char separator) {
    List<String> fields = new ArrayList<>();
    int next = 0;
    while (next < line.length()) {
      while (next < line.length() && line.charAt(next) == ' ') {
        next++;
      }
      boolean quoted = line.startsWith("\"", next);
      int close = next;
      if (quoted) {
        close = line.indexOf('"', next + 1);
        while (close >= 0 && line.startsWith("\"\"", close)) {
          close = line.indexOf('"', close + 2);
        }
        if (close < 0) {
          return List.of();
        }
      }
      int end = line.indexOf(separator, close);
      end = end < 0 ? line.length() : end;
      if (quoted && !line.substring(close + 1, end).isBlank()) {
        return List.of();
      }
      fields.add(
          quoted
              ? line.substring(next + 1, close).replace("\"\"", "\"")
              : TextFile.trim(line.substring(next, end)));
      next = end + 1;
    }
    while (!fields.isEmpty() && fields.get(fields.size() - 1).isEmpty()) {
      fields.remove(fields.size() - 1);
    }
    return fields;
  }
}
