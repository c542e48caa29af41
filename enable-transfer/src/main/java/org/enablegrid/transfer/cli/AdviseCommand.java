package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.Enable;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Direction;
import org.enablegrid.model.NetInfo;

/** {@code egrid advise}. */
final class AdviseCommand implements Command {
  private static final Option DIRECTION =
      Option.value("--direction", "WAY", "receive (the default) from the host, or send to it.");

  private static final Option RATE =
      Option.value(
          "--rate", "RATE", "Also say whether this rate is likely to be met, as in 400Mbit.");
  private static final Option DEADLINE =
      Option.value("--deadline", "TIME", "Wait this long for a measurement: 10s by default.");
  private static final Option REFRESH =
      Option.flag("--refresh", "Measure again, whatever is already known.");
  private static final Option RESULTS =
      Option.flag("--results", "Also show the latest result of each test.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("HOST"),
        List.of(DIRECTION, RATE, DEADLINE, REFRESH, RESULTS),
        """
        HOST is a site, or a name or address with an optional :PORT. The answer says where its \
        figures came from and how old they are. What cannot be known is left out.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    Direction direction =
        arguments
            .get(DIRECTION, text -> Choices.parse(text, Direction.values()))
            .orElse(Direction.RECEIVE);
    Enable.Builder builder = context.enableBuilder();
    AdviceKeys.addServers(builder, context.config(), context.sites());
    try (Enable enable = builder.build()) {
      AdviceRequest request =
          request(arguments.operands().get(0), context).withDirection(direction);
      request =
          arguments.apply(
              request,
              RATE,
              (it, rate) -> it.withWantedBitsPerSecond(AdviceValues.bitsPerSecond(rate)));
      request =
          arguments.apply(request, DEADLINE, (it, time) -> it.withDeadline(Units.duration(time)));
      NetInfo info = enable.getNetInfo(request.withRefresh(arguments.has(REFRESH)));
      AdviceReport.show(info.advice(), context.console());
      if (arguments.has(RESULTS)) {
        AdviceReport.show(info.results(), context.console());
      }
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
    return ExitCode.DONE;
  }

  private static AdviceRequest request(String host, Context context) throws IOException {
    // A site may be written as it is in a location.
    String name = host.endsWith(":") ? host.substring(0, host.length() - 1) : host;
    return context
        .sites()
        .find(name)
        .map(
            site ->
                AdviceRequest.to(site.hosts().get(0))
                    .withToken(site.token().get())
                    .withFallbackServers(site.hosts().subList(1, site.hosts().size())))
        .orElseGet(() -> AdviceRequest.to(host));
  }
}
