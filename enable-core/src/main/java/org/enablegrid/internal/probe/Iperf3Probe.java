package org.enablegrid.internal.probe;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.internal.util.Json;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.Probe;

/** Runs iperf3 against a server on the host's port 5201, leaving out the first second. */
public final class Iperf3Probe implements Probe {
  private static final String NAME = "iperf3";
  private static final int OMITTED_SECONDS = 1;
  private static final int TIMED_SECONDS = 3;
  private static final int SECONDS = OMITTED_SECONDS + TIMED_SECONDS;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Measurement run(Target target) throws IOException, InterruptedException {
    long capBitsPerSecond = Math.max(1, target.allowanceBytes() / SECONDS * 8);
    List<String> command =
        new ArrayList<>(
            List.of(
                NAME,
                "--json",
                "--client",
                target.remote().getHostAddress(),
                "--bind",
                target.local().getHostAddress(),
                "--omit",
                Integer.toString(OMITTED_SECONDS),
                "--time",
                Integer.toString(TIMED_SECONDS),
                "--interval",
                "0",
                "--connect-timeout",
                "2000",
                "--bitrate",
                Long.toString(capBitsPerSecond)));
    if (target.direction() == Direction.RECEIVE) {
      command.add("--reverse");
    }
    long bitsPerSecond = parse(Command.run(command, Duration.ofSeconds(20)).text());
    target.spend(bitsPerSecond / 8 * SECONDS);
    return Measurement.builder(NAME)
        .throughputBitsPerSecond(bitsPerSecond)
        .streams(1)
        .note(bitsPerSecond > 0.9 * capBitsPerSecond ? "held back by the cap on probe traffic" : "")
        .build();
  }

  /** Returns the goodput. iperf3 exits with 0 even when it fails, so only its report tells. */
  static long parse(String text) throws IOException {
    try {
      Struct report = Json.read(text.getBytes(StandardCharsets.UTF_8));
      if (report.has("error")) {
        throw new IOException("iperf3: " + report.text("error"));
      }
      return Math.max(
          1, Math.round(report.struct("end").struct("sum_received").number("bits_per_second")));
    } catch (IllegalArgumentException e) {
      throw new IOException("iperf3's report lacks a rate: " + e.getMessage(), e);
    }
  }
}
