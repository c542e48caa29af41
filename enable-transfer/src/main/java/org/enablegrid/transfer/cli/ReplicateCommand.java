package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.ReplicationPlan;
import org.enablegrid.transfer.model.TransferRequest;

/** {@code egrid replicate}. */
final class ReplicateCommand implements Command {
  @Override
  public Syntax syntax() {
    List<Option> options =
        new ArrayList<>(CopyOptions.after(CatalogOption.DETACH, CatalogOption.CATALOG));
    options.remove(CopyOptions.REMOVE_SOURCE);
    return new Syntax(
        List.of("SRC", "DEST..."),
        options,
        """
        Copies a file or tree into a directory at each site. The sites feed one another, so about \
        one copy leaves SRC, and none passes through this host unless SRC is here.
        A site that fails stops no other: the exit code is then 3, and the same command sends it \
        what it lacks. --dry-run measures the paths, and prints the plan with its predicted time.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException, InterruptedException {
    if (!arguments.has(CopyOptions.DRY_RUN) || arguments.has(CatalogOption.DETACH)) {
      return TransferRun.run(arguments, context, ReplicateCommand::request);
    }
    if (arguments.has(SelectionOptions.RECEIPT)) {
      throw new UsageException(
          "a replication's dry run gives a plan and no receipt; leave --receipt out, or run 'egrid check' for each site");
    }
    try (Connection connection = Connection.open(arguments.operands(), context)) {
      TransferRequest request;
      ReplicationPlan plan;
      try {
        request =
            SelectionOptions.apply(request(arguments, connection.locations()), arguments, context);
        plan = connection.client().plan(CopyOptions.traced(request, arguments, context));
      } catch (IllegalArgumentException e) {
        throw UsageException.of(e);
      }
      show(plan, request.sources().get(0), context.console());
      long failing = plan.hops().stream().filter(hop -> hop.failure().isPresent()).count();
      return ExitCode.of(plan.hops().size() - failing, failing);
    }
  }

  private static TransferRequest request(Arguments arguments, List<Location> locations) {
    return CopyOptions.apply(
        TransferRequest.replicate(locations.get(0), locations.subList(1, locations.size())),
        arguments);
  }

  private static void show(ReplicationPlan plan, Location source, Console console) {
    for (ReplicationPlan.Hop hop : plan.hops()) {
      hop.failure().ifPresent(failure -> console.warn(Failures.about(hop.destination(), failure)));
      if (isFeasible(hop)) {
        console.print(
            hop.relay().orElse(source) + " -> " + hop.destination() + "  " + describe(hop));
      }
    }
    if (plan.hops().stream().anyMatch(ReplicateCommand::isFeasible)) {
      console.print(
          plan.predictedTime()
              .map(time -> "Predicted time: " + Format.duration(time))
              .orElse("No time can be predicted, as no path's rate could be measured"));
    }
    console.flush();
    if (console.isJson()) {
      write(plan, source, console.json());
    }
  }

  private static boolean isFeasible(ReplicationPlan.Hop hop) {
    return hop.failure().isEmpty() || hop.bytes() > 0;
  }

  private static String describe(ReplicationPlan.Hop hop) {
    StringJoiner facts = new StringJoiner(", ").add(Format.bytes(hop.bytes()));
    hop.bytesPerSecond().ifPresent(rate -> facts.add(Format.bitRate(8.0 * rate)));
    hop.rtt().ifPresent(rtt -> facts.add("RTT " + Format.duration(rtt)));
    hop.predictedTime().ifPresent(time -> facts.add("done after " + Format.duration(time)));
    return facts.toString();
  }

  private static void write(ReplicationPlan plan, Location source, JsonOutput json) {
    plan.predictedTime().ifPresent(time -> json.putDecimal("predicted_s", time.toNanos() / 1e9));
    json.array("hops");
    for (ReplicationPlan.Hop hop : plan.hops()) {
      json.element()
          .put("from", OsText.of(hop.relay().orElse(source)))
          .put("to", OsText.of(hop.destination()))
          .put("bytes", hop.bytes());
      hop.bytesPerSecond().ifPresent(rate -> json.putDecimal("rate_mbps", 8 * rate / 1e6));
      hop.rtt().ifPresent(rtt -> json.putDecimal("rtt_ms", rtt.toNanos() / 1e6));
      hop.predictedTime().ifPresent(time -> json.putDecimal("predicted_s", time.toNanos() / 1e9));
      hop.failure().ifPresent(failure -> json.error(Failures.code(failure), failure.getMessage()));
      json.end();
    }
    json.end();
  }
}
