package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.Enable;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Direction;

/** {@code egrid advise}. */
final class AdviseCommand implements Command {
  private static final Option DIRECTION =
      Option.value("--direction", "WAY", "receive (the default) from the host, or send to it.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("HOST"),
        List.of(DIRECTION),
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
    // No key bears on advice, but a mistake in the file should show whatever the command.
    context.config();
    try (Enable enable = context.openEnable()) {
      AdviceRequest request = request(arguments.operands().get(0), context);
      show(enable.advise(request.withDirection(direction)), context.console());
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
    return ExitCode.DONE;
  }

  /** Prints the advice, or adds it to the open JSON object. */
  static void show(Advice advice, Console console) {
    if (console.isJson()) {
      write(advice, console.json());
      return;
    }
    advice.rtt().ifPresent(rtt -> console.print("Round trip  " + Format.duration(rtt)));
    advice
        .bottleneckBitsPerSecond()
        .ifPresent(rate -> console.print("Bottleneck  " + Format.bitRate((double) rate)));
    advice.windowBytes().ifPresent(bytes -> console.print("Window      " + Format.bytes(bytes)));
    console.print(
        "Use         "
            + Format.streams(advice.streams(), advice.bufferBytes())
            + advice.congestionControl().map(name -> ", " + OsText.show(name)).orElse(""));
    String age = advice.age().toSeconds() == 0 ? "" : ", " + Format.duration(advice.age()) + " old";
    console.print("Source      " + Choices.name(advice.source()) + age);
    console.print("Why         " + OsText.show(advice.reason()));
  }

  private static void write(Advice advice, JsonOutput json) {
    advice.rtt().ifPresent(rtt -> json.putDecimal("rtt_ms", rtt.toNanos() / 1e6));
    advice
        .bottleneckBitsPerSecond()
        .ifPresent(rate -> json.putDecimal("bottleneck_mbps", rate / 1e6));
    advice.windowBytes().ifPresent(bytes -> json.put("window_bytes", bytes));
    json.put("buffer_bytes", advice.bufferBytes()).put("streams", advice.streams());
    advice.congestionControl().ifPresent(name -> json.put("congestion_control", name));
    json.put("source", Choices.name(advice.source()))
        .putDecimal("age_s", advice.age().toMillis() / 1e3)
        .put("reason", advice.reason());
  }

  private static AdviceRequest request(String host, Context context) throws IOException {
    // A site may be written as it is in a location.
    String name = host.endsWith(":") ? host.substring(0, host.length() - 1) : host;
    return context
        .sites()
        .find(name)
        .map(site -> AdviceRequest.to(site.hosts().get(0)).withToken(site.token().get()))
        .orElseGet(() -> AdviceRequest.to(host));
  }
}
