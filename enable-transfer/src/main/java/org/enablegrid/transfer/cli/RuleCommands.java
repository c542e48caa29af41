package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.replica.Rule;

/** {@code egrid rule add}, {@code list} and {@code remove}. */
final class RuleCommands {
  private RuleCommands() {}

  static final class Add extends GridCommand {
    private static final int MAX_COPIES = 1000;
    private static final Option COPIES =
        Option.value("--copies", "N", "Keep this many, the origin's among them. Required.");
    private static final Option SITES =
        Option.repeated("--sites", "A,B", "Choose among these sites, and the origin.");
    private static final Option REQUIRE =
        Option.repeated("--require", "A,B", "Always keep a copy at each of these.");
    private static final Option PRIORITY =
        Option.value("--priority", "N", "From -1000 to 1000; higher goes first. The default is 0.");
    private static final Option EXPIRES =
        Option.value("--expires", "TIME", "End the rule after this long: 30d. Its copies stay.");
    private static final Option MIN_AGE =
        Option.value("--min-age", "TIME", "Take a new file in only when it is this old: 10m.");

    @Override
    public Syntax syntax() {
      return syntax(
          List.of("SITE:path"),
          "Says how many copies each file under the path is to have, now and as files are added there. "
              + "A copy has the same path at each site. 'egrid reconcile' makes it so.",
          COPIES,
          SITES,
          REQUIRE,
          PRIORITY,
          EXPIRES,
          MIN_AGE);
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      Location origin = new Locations(context).parse(arguments.operands()).get(0);
      int copies =
          arguments
              .get(COPIES, text -> Units.integer(text, 1, MAX_COPIES))
              .orElseThrow(() -> new UsageException("rule add needs --copies N"));
      List<String> required = sites(REQUIRE, arguments, context);
      List<String> sites = new ArrayList<>(sites(SITES, arguments, context));
      sites.addAll(required);
      Rule rule = Rule.of(origin, copies, sites).withRequired(required);
      rule =
          arguments.apply(
              rule,
              PRIORITY,
              (r, text) ->
                  r.withPriority(Units.integer(text, -Rule.MAX_PRIORITY, Rule.MAX_PRIORITY)));
      rule =
          arguments.apply(
              rule, EXPIRES, (r, text) -> r.withExpiry(Instant.now().plus(Units.duration(text))));
      rule = arguments.apply(rule, MIN_AGE, (r, text) -> r.withMinAge(Units.duration(text)));
      try (GridSession grid = GridSession.open(arguments, context)) {
        long id = grid.replicas().addRule(rule);
        context.console().print("Rule " + id + ": " + rule);
        if (context.console().isJson()) {
          StatusOutput.write(id, rule, context.console().json());
        }
      }
      return ExitCode.DONE;
    }

    private static List<String> sites(Option option, Arguments arguments, Context context)
        throws IOException {
      List<String> sites = new ArrayList<>();
      for (String name :
          arguments
              .get(option, all -> Assignment.items(all.replace(Arguments.SEPARATOR, ",")))
              .orElse(List.of())) {
        sites.add(site(name, context));
      }
      return sites;
    }
  }

  static final class Show extends GridCommand {
    @Override
    public Syntax syntax() {
      return syntax(
          List.of(),
          "Prints each data set with its rules, its backlog and why files are stuck; then the sites that are paused, draining or limited.");
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      try (GridSession grid = GridSession.open(arguments, context)) {
        StatusOutput.of(grid.replicas()).show(context.console());
      }
      return ExitCode.DONE;
    }
  }

  static final class Remove extends GridCommand {
    @Override
    public Syntax syntax() {
      return syntax(
          List.of("ID"),
          "Its copies stay, and can be read as grid:path, until 'egrid prune' removes them.");
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      long id = id(arguments.operands().get(0), "rule; see 'egrid rule list'");
      try (GridSession grid = GridSession.open(arguments, context)) {
        if (!grid.replicas().removeRule(id)) {
          throw new UsageException("there is no rule " + id + "; see 'egrid rule list'");
        }
      }
      context.console().print("Removed rule " + id + "; its copies stay");
      if (context.console().isJson()) {
        context.console().json().put("id", id);
      }
      return ExitCode.DONE;
    }
  }
}
