package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.transfer.replica.JobLimit;
import org.enablegrid.transfer.replica.SiteMode;

/** {@code egrid site pause}, {@code drain}, {@code resume} and {@code limit}. */
final class SitePolicyCommands {
  private SitePolicyCommands() {}

  static final class SetMode extends GridCommand {
    private final SiteMode mode;

    SetMode(SiteMode mode) {
      this.mode = mode;
    }

    @Override
    public Syntax syntax() {
      return syntax(
          List.of("SITE"),
          switch (mode) {
            case PAUSED ->
                "No job starts there, and its replicas are unknown but still count. Running jobs finish.";
            case DRAINING ->
                "The site gets no new copies, and a reconcile makes others in place of its own. They stay until 'egrid prune SITE:'.";
            case ACTIVE -> "The next reconcile lists the site and uses it again.";
          });
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      String site = site(arguments.operands().get(0), context);
      try (GridSession grid = GridSession.open(arguments, context)) {
        grid.replicas().setMode(site, mode);
      }
      context.console().print(site + " is " + Choices.name(mode));
      if (context.console().isJson()) {
        context.console().json().put("site", site).put("mode", Choices.name(mode));
      }
      return ExitCode.DONE;
    }
  }

  static final class SetLimit extends GridCommand {
    private static final Option JOBS =
        Option.value("--jobs", "N", "Run this many at once: by default 4 at a site, 2 on a link.");
    private static final Option RATE =
        Option.value(
            "--limit-rate", "RATE", "Give each of those jobs an equal part of this: 400Mbit.");

    @Override
    public Syntax syntax() {
      return syntax(
          List.of("SITE", "[TO]"),
          "Limits the jobs of all workers at a site, or on the link from it to another. What is not given returns to its default.",
          JOBS,
          RATE);
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      List<String> operands = arguments.operands();
      String site = site(operands.get(0), context);
      JobLimit limit =
          operands.size() == 1
              ? JobLimit.ofSite(site)
              : JobLimit.ofLink(site, site(operands.get(1), context));
      limit =
          arguments.apply(
              limit, JOBS, (old, text) -> old.withJobs(Units.integer(text, 1, JobLimit.MAX_JOBS)));
      limit =
          arguments.apply(
              limit, RATE, (old, text) -> old.withBytesPerSecond(Units.bytesPerSecond(text)));
      try (GridSession grid = GridSession.open(arguments, context)) {
        grid.replicas().setLimit(limit);
      }
      context.console().print(StatusOutput.describe(limit));
      if (context.console().isJson()) {
        StatusOutput.write(limit, context.console().json());
      }
      return ExitCode.DONE;
    }
  }
}
