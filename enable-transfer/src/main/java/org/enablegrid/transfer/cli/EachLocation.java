package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;

/** Does one thing to each location on a command line, and carries on past those that fail. */
final class EachLocation {
  interface Action {
    /** Acts on the location, which the user wrote as {@code typed}. */
    void apply(TransferClient client, Location location, String typed) throws TransferException;
  }

  private EachLocation() {}

  /** In JSON, each location is an element of {@code results}, to which the action may add. */
  static int run(Arguments arguments, Context context, Action action) throws IOException {
    Console console = context.console();
    List<String> operands = arguments.operands();
    int failed = 0;
    try (Connection connection = Connection.open(operands, context)) {
      JsonOutput json = console.isJson() ? console.json().array("results") : null;
      for (int i = 0; i < operands.size(); i++) {
        Location location = connection.locations().get(i);
        if (json != null) {
          json.element().put("location", operands.get(i));
        }
        try {
          action.apply(connection.client(), location, operands.get(i));
        } catch (TransferException e) {
          failed++;
          console.warn(Failures.about(location, e));
          if (context.environment().debug()) {
            console.trace(e);
          }
          if (json != null) {
            json.error(Failures.code(e), e.getMessage());
          }
        }
        if (json != null) {
          json.end();
        }
        console.flush();
      }
    }
    return ExitCode.of(operands.size() - failed, failed);
  }
}
