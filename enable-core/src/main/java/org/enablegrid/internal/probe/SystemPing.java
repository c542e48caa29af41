package org.enablegrid.internal.probe;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import org.enablegrid.internal.util.Units;
import org.enablegrid.spi.Probe;

/** Runs the system's ping for one test, and counts its traffic. */
final class SystemPing implements Pinger {
  /** Before 2022, ping refused ordinary users a shorter interval, and took only whole waits. */
  private static final double OLD_MIN_INTERVAL_MILLIS = 200;

  private final Probe.Target target;
  private boolean old;

  SystemPing(Probe.Target target) {
    this.target = target;
  }

  /** Returns the bytes that an echo puts on an Ethernet path, fragments' headers included. */
  static long wireBytes(int payloadBytes) {
    return payloadBytes + 8 + 20L * ((payloadBytes + 8 + 1479) / 1480);
  }

  @Override
  public PingOutput ping(
      InetAddress host, int count, int payloadBytes, double intervalMillis, double waitMillis)
      throws IOException, InterruptedException {
    double interval = old ? Math.max(OLD_MIN_INTERVAL_MILLIS, intervalMillis) : intervalMillis;
    String wait = old ? Long.toString((long) Math.ceil(waitMillis / 1000)) : seconds(waitMillis);
    Command.Output output =
        Command.run(
            List.of(
                "ping",
                "-n",
                "-c",
                Integer.toString(count),
                "-s",
                Integer.toString(payloadBytes),
                "-i",
                seconds(interval),
                "-W",
                wait,
                "-I",
                target.local().getHostAddress(),
                host.getHostAddress()),
            Units.ofMillis(count * interval + 2 * waitMillis + 2000));
    if (output.text().contains("transmitted")) {
      target.spend(count * wireBytes(payloadBytes));
      return PingOutput.parse(output.text());
    }
    if (old) {
      throw new IOException(
          "ping failed: " + output.text().strip().lines().findFirst().orElse("no output"));
    }
    old = true;
    return ping(host, count, payloadBytes, intervalMillis, waitMillis);
  }

  private static String seconds(double millis) {
    return Double.toString(Math.ceil(millis) / 1000);
  }
}
