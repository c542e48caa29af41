package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;

/** {@code egrid rm}. */
final class RemoveCommand implements Command {
  private static final Option RECURSIVE =
      Option.flag("--recursive", "Remove directories and all that they hold.").or("-r").or("-R");
  private static final Option FORCE =
      Option.flag("--force", "Count what does not exist as removed.").or("-f");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("LOCATION..."),
        List.of(RECURSIVE, FORCE),
        "A link is removed, never followed. A root, . and .. are refused.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    return EachLocation.run(
        arguments, context, (client, location, typed) -> remove(client, location, arguments));
  }

  private static void remove(TransferClient client, Location location, Arguments arguments)
      throws TransferException {
    // An unset variable makes "site:$RUN" the whole site.
    if (location.isContents()) {
      throw new TransferException(
          TransferException.Code.INVALID, "a root, . or .. is never removed; name what is in it");
    }
    try {
      client.delete(location, arguments.has(RECURSIVE));
    } catch (TransferException e) {
      if (!arguments.has(FORCE) || e.code() != TransferException.Code.NOT_FOUND) {
        throw e;
      }
    }
  }
}
