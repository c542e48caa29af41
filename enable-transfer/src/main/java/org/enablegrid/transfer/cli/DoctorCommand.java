package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.DiagnosisRequest;

/** {@code egrid doctor}. */
final class DoctorCommand implements Command {
  private static final Option LOCAL =
      Option.value("--local", "PATH", "Test this directory's disk, not the current one's.");
  private static final Option RUNS =
      Option.value("--runs", "N", "Repeat, and give each rate's median, deviation and interval.");
  private static final Option TIME =
      Option.value("--time", "TIME", "Send this long in each main trial: 3s by default.");
  private static final Option RTT =
      Option.value("--rtt", "TIME", "Without a site: the round trip, 100ms by default.");
  private static final Option RATE =
      Option.value("--rate", "RATE", "Without a site: the path's rate, 1Gbit by default.");

  private static final Duration USUAL_RTT = Duration.ofMillis(100);
  private static final long USUAL_BYTES_PER_SECOND = 125_000_000;

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("[SITE[:PATH]]"),
        List.of(LOCAL, RUNS, TIME, RTT, RATE),
        """
        Tests both directions with one untuned stream, with advice, and through the disks. It names \
        each limit, the host at fault and the fix, and changes nothing. It fills the path for up to \
        30 s, or longer beyond a round trip of 200 ms.
        PATH is a directory whose disk is tested with a hidden scratch file, or a file to read too.
        Without a site, it checks this host's TCP settings for a path of --rtt and --rate.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    boolean hasSite = !arguments.operands().isEmpty();
    for (Option option : hasSite ? List.of(RTT, RATE) : List.of(LOCAL, RUNS, TIME)) {
      if (arguments.has(option)) {
        throw new UsageException(
            option.name()
                + (hasSite
                    ? " describes a path in place of a site; leave out one of them"
                    : " needs a site to test against; name one"));
      }
    }
    try {
      (hasSite ? examineSite(arguments, context) : checkHost(arguments)).show(context.console());
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
    return ExitCode.DONE;
  }

  private static DoctorReport checkHost(Arguments arguments) throws IOException {
    Duration rtt = arguments.get(RTT, Units::duration).orElse(USUAL_RTT);
    long rate = arguments.get(RATE, Units::bytesPerSecond).orElse(USUAL_BYTES_PER_SECOND);
    return new DoctorReport(
        TransferClient.diagnoseHost(rtt, rate),
        "This host's settings, for " + Format.bitRate(8.0 * rate),
        0);
  }

  private static DoctorReport examineSite(Arguments arguments, Context context) throws IOException {
    String operand = arguments.operands().get(0);
    String location = operand.contains(":") ? operand : operand + ":";
    try (Connection connection = Connection.open(List.of(location), context)) {
      DiagnosisRequest request =
          DiagnosisRequest.of(connection.locations().get(0))
              .withLocal(context.environment().path(arguments.get(LOCAL, it -> it).orElse(".")));
      request = arguments.apply(request, RUNS, (it, n) -> it.withRuns(Units.integer(n, 1, 100)));
      request =
          arguments.apply(request, TIME, (it, time) -> it.withTrialTime(Units.duration(time)));
      String title = "The path to " + request.remote().site().orElseThrow();
      Console console = context.console();
      if (console.isTerminal()) {
        console.status("Testing, for up to 30 s a run");
      }
      context.interruption().onRequest(Thread.currentThread()::interrupt);
      try {
        return new DoctorReport(connection.client().diagnose(request), title, request.runs());
      } finally {
        console.clearStatus();
      }
    }
  }
}
