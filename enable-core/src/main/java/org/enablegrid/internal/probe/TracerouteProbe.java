package org.enablegrid.internal.probe;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.Probe;

/** Finds the route, with traceroute or else tracepath. */
public final class TracerouteProbe implements Probe {
  private static final String NAME = "traceroute";
  private static final String MAX_HOPS = "30";
  private static final Duration LIMIT = Duration.ofSeconds(20);
  private static final int TRACEROUTE_BYTES_PER_HOP = 80;
  private static final int TRACEPATH_BYTES_PER_HOP = 1500;

  /** Both tools start a hop's line with its number; the first address after that answered. */
  private static final Pattern HOP =
      Pattern.compile("^ *\\d+:? +(?:\\* +)*([0-9a-f.:]+) ", Pattern.MULTILINE);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean loadsPath() {
    return false;
  }

  @Override
  public int maxConcurrent() {
    return 4;
  }

  @Override
  public Measurement run(Target target) throws IOException, InterruptedException {
    List<InetAddress> route = trace(target);
    return Measurement.builder(NAME)
        .route(route)
        .note(route.contains(target.remote()) ? "" : "the trace did not reach the host")
        .build();
  }

  static List<InetAddress> trace(Target target) throws IOException, InterruptedException {
    String host = target.remote().getHostAddress();
    String text;
    int bytesPerHop = TRACEROUTE_BYTES_PER_HOP;
    try {
      text =
          Command.run(
                  List.of(
                      NAME,
                      "-n",
                      "-q",
                      "1",
                      "-w",
                      "1",
                      "-m",
                      MAX_HOPS,
                      "-s",
                      target.local().getHostAddress(),
                      host),
                  LIMIT)
              .text();
    } catch (IOException notInstalled) {
      text = Command.run(List.of("tracepath", "-n", "-m", MAX_HOPS, host), LIMIT).text();
      bytesPerHop = TRACEPATH_BYTES_PER_HOP;
    }
    target.spend(text.lines().count() * bytesPerHop);
    return parse(text);
  }

  static List<InetAddress> parse(String text) {
    return HOP.matcher(text)
        .results()
        .flatMap(hop -> Addresses.literal(hop.group(1)).stream())
        .distinct()
        .toList();
  }
}
