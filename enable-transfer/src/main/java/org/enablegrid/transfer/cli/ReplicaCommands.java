package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.ReplicaFinding;

/** {@code egrid audit}, {@code resolve}, {@code prune} and {@code where}. */
final class ReplicaCommands {
  private ReplicaCommands() {}

  static final class Audit extends GridCommand {
    private static final Option OLDER_THAN =
        Option.value(
            "--older-than", "TIME", "Read only replicas that were last verified longer ago: 30d.");

    @Override
    public Syntax syntax() {
      return syntax(
          List.of("[LOCATION]"),
          """
          Checksums replicas where they lie: all, those of grid:path, or those at SITE:path. It names \
          what is missing, damaged, in conflict, unknown to the catalogue or out of reach, and then \
          exits with 3. The next reconcile repairs what is missing or damaged.
          """,
          OLDER_THAN);
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      Duration olderThan = arguments.get(OLDER_THAN, Units::duration).orElse(Duration.ZERO);
      try (GridSession grid = GridSession.open(arguments.operands(), arguments, context)) {
        FindingOutput findings = new FindingOutput(context.console());
        long sound = grid.replicas().audit(grid.location(), olderThan, findings);
        findings.finish(Format.count(sound, "replica") + " verified", "verified", sound);
        return findings.count() == 0 ? ExitCode.DONE : ExitCode.PARTIAL;
      }
    }
  }

  static final class Resolve extends GridCommand {
    @Override
    public Syntax syntax() {
      return syntax(
          List.of("SITE:path"),
          "Picks this site's version of each file in conflict, there or below. The next reconcile overwrites the other versions.");
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      try (GridSession grid = GridSession.open(arguments.operands(), arguments, context)) {
        FindingOutput findings = new FindingOutput(context.console());
        long resolved = grid.replicas().resolve(grid.location(), findings);
        findings.finish(Format.count(resolved, "conflict") + " resolved", "resolved", resolved);
        return ExitCode.of(resolved, findings.count());
      }
    }
  }

  static final class Prune extends GridCommand {
    @Override
    public Syntax syntax() {
      return syntax(
          List.of("LOCATION"),
          """
          Deletes the replicas of grid:path, or those at SITE:path, that no rule needs. Each goes \
          just after another has been proved equal, so the last verified copy never does. An origin \
          keeps its copies unless it is draining.
          """,
          CopyOptions.DRY_RUN);
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      boolean dryRun = arguments.has(CopyOptions.DRY_RUN);
      try (GridSession grid = GridSession.open(arguments.operands(), arguments, context)) {
        FindingOutput findings = new FindingOutput(context.console());
        grid.replicas().prune(grid.location(), dryRun, findings);
        ReplicaFinding.Kind kind =
            dryRun ? ReplicaFinding.Kind.SURPLUS : ReplicaFinding.Kind.REMOVED;
        long count = findings.count(kind);
        findings.finish(
            Format.count(count, "replica") + (dryRun ? " would be removed" : " removed"),
            Choices.name(kind),
            count);
        return ExitCode.of(count, findings.count() - count);
      }
    }
  }

  static final class Where extends GridCommand {
    @Override
    public Syntax syntax() {
      return syntax(
          List.of("grid:path"),
          "Lists the replicas of a file or tree: the verified ones first, and the fastest from here among those.");
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      String operand = arguments.operands().get(0);
      String text = operand.matches("(?s)[\\w.-]+:.*") ? operand : Replica.GRID + ":" + operand;
      Console console = context.console();
      try (GridSession grid = GridSession.open(List.of(text), arguments, context)) {
        List<Replica> replicas = grid.replicas().where(grid.location().sitePath());
        boolean tree = replicas.stream().anyMatch(replica -> replica.files() > 1);
        replicas.forEach(
            replica -> console.print(replica.location() + "  " + describe(replica, tree)));
        if (console.isJson()) {
          JsonOutput json = console.json().array("replicas");
          replicas.forEach(replica -> write(replica, json));
        }
      }
      return ExitCode.DONE;
    }

    private static String describe(Replica replica, boolean tree) {
      StringJoiner facts = new StringJoiner(", ");
      facts.add(
          (tree ? Format.count(replica.files(), "file") + " " : "")
              + Choices.name(replica.state()));
      replica.bytesPerSecond().ifPresent(rate -> facts.add(Format.bitRate(8.0 * (double) rate)));
      replica.rtt().ifPresent(rtt -> facts.add("RTT " + Format.duration(rtt)));
      return facts.toString();
    }

    private static void write(Replica replica, JsonOutput json) {
      json.element()
          .put("site", replica.location().site().orElseThrow())
          .put("location", OsText.of(replica.location()))
          .put("state", Choices.name(replica.state()))
          .put("files", replica.files());
      replica
          .bytesPerSecond()
          .ifPresent(rate -> json.putDecimal("rate_mbps", 8 * (double) rate / 1e6));
      replica.rtt().ifPresent(rtt -> json.putDecimal("rtt_ms", rtt.toNanos() / 1e6));
      json.end();
    }
  }
}
