package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;

/** {@code egrid check}. */
final class CheckCommand implements Command {
  @Override
  public Syntax syntax() {
    List<Option> options = new ArrayList<>(SelectionOptions.ALL);
    options.add(CopyOptions.RETRY_FOR);
    options.add(CopyOptions.TRACE);
    options.add(TransferRun.QUIET);
    return new Syntax(
        List.of("SRC", "DEST"),
        options,
        """
        Compares two files, or what two directories hold. Each side computes its own checksums.
        Names each file that is missing, different or extra, and exits with 1 if there is one.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException, InterruptedException {
    return TransferRun.run(arguments, context, CheckCommand::request);
  }

  private static TransferRequest request(Arguments arguments, List<Location> locations) {
    return arguments.apply(
        TransferRequest.check(locations.get(0), locations.get(1)),
        CopyOptions.RETRY_FOR,
        (request, text) -> request.withRetryFor(Units.duration(text)));
  }
}
