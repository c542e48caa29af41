package org.enablegrid.internal.probe;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.enablegrid.internal.util.Futures;
import org.enablegrid.internal.util.Units;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.Probe;

/**
 * Finds the RTT with the paper's five pings, discarding the first, which may wait for ARP. They are
 * tiny, since the paper's 1500 bytes would add 12 ms at 2 Mbit/s, and the least counts, since the
 * rest is queueing. Where ICMP is blocked, it times TCP's handshake instead.
 */
public final class PingProbe implements Probe {
  public static final String NAME = "ping";

  private static final int PINGS = 5;
  private static final int PAYLOAD_BYTES = 16;
  private static final int INTERVAL_MILLIS = 20;
  private static final int WAIT_MILLIS = 1000;
  private static final int CONNECTS = 3;
  private static final int HANDSHAKE_BYTES = 220;

  private final Function<Target, Pinger> pingers;

  public PingProbe() {
    this(SystemPing::new);
  }

  PingProbe(Function<Target, Pinger> pingers) {
    this.pingers = pingers;
  }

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
    return 10;
  }

  @Override
  public Measurement run(Target target) throws InterruptedException {
    Measurement.Builder result = Measurement.builder(NAME);
    String trouble = "no answer to ping";
    try {
      double waitMillis = EchoGauge.waitMillis(target.rtt(), WAIT_MILLIS);
      List<Double> replies =
          pingers
              .apply(target)
              .ping(target.remote(), PINGS, PAYLOAD_BYTES, INTERVAL_MILLIS, waitMillis)
              .replyMillis();
      if (!replies.isEmpty()) {
        double least =
            Collections.min(replies.subList(Math.min(1, replies.size() - 1), replies.size()));
        return result
            .rtt(Units.ofMillis(least))
            .note(replies.size() + " of " + PINGS + " pings answered")
            .build();
      }
    } catch (IOException e) {
      trouble = Futures.describe(e);
    }
    long least = Long.MAX_VALUE;
    for (int i = 0; i < CONNECTS && target.port().isPresent(); i++) {
      least = Math.min(least, connectNanos(target));
      if (least == Long.MAX_VALUE) {
        return result.note(trouble + ", nor on TCP port " + target.port().getAsInt()).build();
      }
    }
    return least == Long.MAX_VALUE
        ? result.note(trouble).build()
        : result.rtt(Duration.ofNanos(least)).note(trouble + "; timed TCP connects").build();
  }

  /** A refusal takes one round trip, just as an acceptance does. */
  private static long connectNanos(Target target) {
    target.spend(HANDSHAKE_BYTES);
    InetSocketAddress address = new InetSocketAddress(target.remote(), target.port().orElseThrow());
    try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
      socket.bind(new InetSocketAddress(target.local(), 0));
      long startNanos = System.nanoTime();
      try {
        socket.connect(address, WAIT_MILLIS);
      } catch (ConnectException refused) {
        return System.nanoTime() - startNanos;
      }
      return System.nanoTime() - startNanos;
    } catch (IOException silentOrUnroutable) {
      return Long.MAX_VALUE;
    }
  }
}
