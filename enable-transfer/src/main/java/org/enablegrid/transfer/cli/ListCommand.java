package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;

/** {@code egrid ls}. */
final class ListCommand implements Command {
  /** A longer listing is printed as it arrives, to bound memory. */
  private static final int MAX_SORTED_ENTRIES = 100_000;

  private static final Option LONG =
      Option.flag("--long", "Show modes, sizes, times in UTC and links' targets.").or("-l");
  private static final Option RECURSIVE =
      Option.flag("--recursive", "List the whole tree.").or("-r").or("-R");

  private final List<FileInfo> held = new ArrayList<>();
  private long entries;

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("LOCATION"),
        List.of(LONG, RECURSIVE),
        "Prints one name a line, with control characters escaped. "
            + "Up to 100,000 names are sorted; more are printed as they arrive.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    Console console = context.console();
    Consumer<FileInfo> printer =
        console.isJson()
            ? entry -> write(entry, console.json())
            : entry ->
                console.print(arguments.has(LONG) ? longLine(entry) : entry.path().toString());
    try (Connection connection = Connection.open(arguments.operands(), context)) {
      if (console.isJson()) {
        console.json().array("entries");
      }
      Location location = connection.locations().get(0);
      try {
        connection.client().list(location, arguments.has(RECURSIVE), entry -> add(entry, printer));
      } finally {
        release(printer);
      }
    }
    return ExitCode.DONE;
  }

  private void add(FileInfo entry, Consumer<FileInfo> printer) {
    held.add(entry);
    if (++entries > MAX_SORTED_ENTRIES) {
      release(printer);
    }
  }

  private void release(Consumer<FileInfo> printer) {
    held.sort(Comparator.comparing(FileInfo::path));
    held.forEach(printer);
    held.clear();
  }

  private static void write(FileInfo entry, JsonOutput json) {
    json.element()
        .put("path", OsText.decode(entry.path().toBytes()))
        .put("kind", Choices.name(entry.kind()))
        .put("size_bytes", entry.sizeBytes())
        .put("modified", entry.modified().toString())
        .put("mode", Integer.toOctalString(010000 | entry.mode()).substring(1));
    if (entry.kind() == FileInfo.Kind.LINK) {
      json.put("target", OsText.decode(entry.linkTarget()));
    }
    json.end();
  }

  static String longLine(FileInfo entry) {
    String size = Long.toString(entry.sizeBytes());
    return permissions(entry)
        + " ".repeat(Math.max(1, 14 - size.length()))
        + size
        + " "
        + entry.modified().truncatedTo(ChronoUnit.SECONDS)
        + " "
        + entry.path()
        + (entry.kind() == FileInfo.Kind.LINK ? " -> " + FilePath.escape(entry.linkTarget()) : "");
  }

  private static String permissions(FileInfo entry) {
    StringBuilder text =
        new StringBuilder(
            switch (entry.kind()) {
              case FILE -> "-";
              case DIRECTORY -> "d";
              case LINK -> "l";
              case SPECIAL -> "?";
            });
    for (int who = 0; who < 3; who++) {
      int bits = entry.mode() >> (6 - 3 * who);
      boolean setIdOrSticky = (entry.mode() & (04000 >> who)) != 0;
      String execute = setIdOrSticky ? (who == 2 ? "Tt" : "Ss") : "-x";
      text.append((bits & 4) != 0 ? 'r' : '-').append((bits & 2) != 0 ? 'w' : '-');
      text.append(execute.charAt(bits & 1));
    }
    return text.toString();
  }
}
