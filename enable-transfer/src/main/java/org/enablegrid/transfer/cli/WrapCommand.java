package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.enablegrid.Enable;
import org.enablegrid.model.Abilities;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Direction;
import org.enablegrid.model.NetInfo;
import org.enablegrid.transfer.model.Site;
import org.jspecify.annotations.Nullable;

/** {@code egrid wrap}. */
final class WrapCommand implements Command {
  private static final Option DRY_RUN =
      Option.flag("--dry-run", "Print the command line, and do not run it.").or("-n");
  private static final Option DEADLINE =
      Option.value("--deadline", "TIME", "Wait this long for a measurement: 10s by default.");
  private static final Option QUIET = Option.flag("--quiet", "Do not say what was done.").or("-q");

  /** The line to run, and why it is what it is. */
  private record Outcome(
      List<String> words, String reason, @Nullable ToolPeer peer, @Nullable Advice advice) {
    static Outcome unchanged(List<String> words, String reason) {
      return new Outcome(words, reason, null, null);
    }
  }

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("COMMAND..."),
        List.of(DRY_RUN, DEADLINE, QUIET),
        """
        Put -- before COMMAND, as in: egrid wrap -- globus-url-copy gsiftp://host/a file:///b
        It knows globus-url-copy, xrdcp, ncftpget, ncftpput, lftp, iperf3, aria2c and rclone, and \
        the tools in wrap.conf beside your configuration. Your own flags win. Without advice the \
        command runs unchanged. The exit code is the command's.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException, InterruptedException {
    Console console = context.console();
    List<String> words = arguments.operands();
    boolean dryRun = arguments.has(DRY_RUN);
    Optional<Duration> deadline = arguments.get(DEADLINE, Units::duration);
    if (console.isJson() && !dryRun) {
      throw new UsageException("--json needs --dry-run, since the output is the command's own");
    }
    if (!dryRun && !Handover.exists(words.get(0), context.environment())) {
      console.warn(
          "there is no program " + OsText.quote(words.get(0)) + "; install it, or fix PATH");
      return Handover.NOT_FOUND;
    }
    Outcome outcome = plan(words, deadline, context);
    if (console.isJson()) {
      write(outcome, !outcome.words().equals(words), console.json());
    } else if (!arguments.has(QUIET)) {
      // The line itself may hold a password.
      String done = outcome.words().equals(words) ? " is left unchanged: " : " is tuned: ";
      console.warn(OsText.show(words.get(0) + done + outcome.reason()));
    }
    if (dryRun) {
      console.print(Handover.shellLine(outcome.words()));
      return ExitCode.DONE;
    }
    return Handover.run(outcome.words(), context);
  }

  private static Outcome plan(List<String> words, Optional<Duration> deadline, Context context)
      throws IOException {
    Environment environment = context.environment();
    WrapTool tool =
        WrapTable.read(environment.configFile().resolveSibling(WrapTable.FILE_NAME))
            .find(words.get(0))
            .orElse(null);
    if (tool == null) {
      return Outcome.unchanged(words, "it is not in the table of tools; add it to wrap.conf");
    }
    ToolLine line = new ToolLine(tool, words, environment);
    Optional<String> obstacle = line.firstOf(tool.leaveIf);
    if (obstacle.isPresent()) {
      return Outcome.unchanged(words, "advice does not apply with " + obstacle.get());
    }
    ToolPeer peer = ToolPeer.find(tool, line, environment).orElse(null);
    if (peer == null || (!tool.onlyIf.isEmpty() && line.firstOf(tool.onlyIf).isEmpty())) {
      return Outcome.unchanged(words, "it names no copy to tune between this host and another");
    }
    Enable.Builder builder = context.enableBuilder();
    AdviceKeys.addServers(builder, context.config(), context.sites());
    try (Enable enable = builder.build()) {
      AdviceRequest request = request(peer, context);
      request = deadline.isPresent() ? request.withDeadline(deadline.get()) : request;
      int streams = line.maxStreams();
      NetInfo info = enable.getNetInfo(request.withAbilities(Abilities.of(streams, tool.buffers)));
      if (tool.dialsBack && streams > 1 && isBehindNat(info)) {
        streams = 1;
        request = request.withDeadline(Duration.ZERO);
        info = enable.getNetInfo(request.withAbilities(Abilities.of(1, tool.buffers)));
      }
      Advice advice = info.advice();
      return new Outcome(line.advised(advice, streams), advice.reason(), peer, advice);
    } catch (IllegalArgumentException unusableHostOrDeadline) {
      return Outcome.unchanged(words, Failures.describe(unusableHostOrDeadline));
    }
  }

  /** A site that has this host lends its port and its token. */
  private static AdviceRequest request(ToolPeer peer, Context context) throws IOException {
    for (String name : context.sites().names()) {
      Site site;
      try {
        site = context.sites().find(name).orElseThrow();
      } catch (IOException | UsageException e) {
        // The command does not need the site, and so must still run.
        context.console().warn(Failures.describe(e));
        continue;
      }
      for (String host : site.hosts()) {
        if (host.replaceFirst("(?<=^[^:]{1,255}|]):\\d+$", "").equalsIgnoreCase(peer.host())) {
          return AdviceRequest.to(host)
              .withToken(site.token().get())
              .withDirection(peer.direction());
        }
      }
    }
    return AdviceRequest.to(peer.host()).withDirection(peer.direction());
  }

  /** A sender on a public address cannot connect to a private one. */
  private static boolean isBehindNat(NetInfo path) {
    InetAddress remote = path.remote();
    return path.direction() == Direction.RECEIVE
        && path.local().isSiteLocalAddress()
        && !remote.isSiteLocalAddress();
  }

  private static void write(Outcome outcome, boolean changed, JsonOutput json) {
    json.put("command", outcome.words()).put("changed", changed).put("reason", outcome.reason());
    if (outcome.peer() != null && outcome.advice() != null) {
      json.put("host", outcome.peer().host())
          .put("direction", Choices.name(outcome.peer().direction()));
      AdviceReport.write(outcome.advice(), json.object("advice"));
      json.end();
    }
  }
}
