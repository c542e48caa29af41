package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;

/** {@code egrid sync}. */
final class SyncCommand implements Command {
  private static final Option DELETE =
      Option.flag("--delete", "Delete what only DEST has, unless the filters leave it out.");
  private static final Option FORCE =
      Option.flag("--force", "Let --delete remove most of DEST's files.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("SRC", "DEST"),
        CopyOptions.after(DELETE, FORCE),
        """
        Copies what SRC holds into DEST, which is created. A trailing slash changes nothing. \
        Files equal in size and time are skipped.
        --delete acts only after both sides have been listed in full, and before anything is \
        copied. Try it with --dry-run first.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException, InterruptedException {
    if (arguments.has(FORCE) && !arguments.has(DELETE)) {
      throw new UsageException("--force only lifts the limit on --delete; give both or neither");
    }
    return TransferRun.run(arguments, context, SyncCommand::request);
  }

  private static TransferRequest request(Arguments arguments, List<Location> locations) {
    TransferRequest request = TransferRequest.sync(locations.get(0), locations.get(1));
    if (arguments.has(DELETE)) {
      request =
          request.withDeletion(
              arguments.has(FORCE)
                  ? TransferRequest.Deletion.FORCED
                  : TransferRequest.Deletion.GUARDED);
    }
    return CopyOptions.apply(request, arguments);
  }
}
