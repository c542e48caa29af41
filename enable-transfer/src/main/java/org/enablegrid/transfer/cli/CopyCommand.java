package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;

/** {@code egrid cp}. */
final class CopyCommand implements Command {
  private static final Option RECURSIVE =
      Option.flag("--recursive", "Copy directories and all that they hold.").or("-r").or("-R");

  private static final Option ALSO =
      Option.repeated("--also", "SRC", "Read from this replica of SRC too.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("SRC...", "DEST"),
        CopyOptions.after(RECURSIVE, ALSO, CatalogOption.DETACH, CatalogOption.CATALOG),
        """
        SRC and DEST are local paths or SITE:path. One file becomes DEST, unless DEST is a \
        directory or ends in /. A directory lands inside DEST, which is created; dir/. copies \
        its contents.
        Files equal in size and time are skipped, and the same command resumes a copy that was \
        cut short, even inside a file.
        A SRC of grid:path is read from the best of its replicas at once.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException, InterruptedException {
    if (arguments.operands().contains(StreamCopy.DASH)) {
      return StreamCopy.run(arguments, context);
    }
    // Replicas are read as operands are, so that the client learns of their sites.
    List<String> named = new ArrayList<>(arguments.operands());
    int ends = named.size();
    arguments
        .get(ALSO, all -> List.of(all.split(Arguments.SEPARATOR, -1)))
        .ifPresent(named::addAll);
    return TransferRun.run(
        new Arguments(arguments.values(), named),
        context,
        (same, all) -> request(same, all.subList(0, ends)).withAlso(all.subList(ends, all.size())));
  }

  static TransferRequest request(Arguments arguments, List<Location> locations) {
    int last = locations.size() - 1;
    return CopyOptions.apply(
        TransferRequest.copy(locations.subList(0, last), locations.get(last))
            .withRecursive(arguments.has(RECURSIVE)),
        arguments);
  }
}
