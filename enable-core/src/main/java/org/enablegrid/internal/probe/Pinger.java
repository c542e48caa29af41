package org.enablegrid.internal.probe;

import java.io.IOException;
import java.net.InetAddress;

/** Sends ICMP echoes, which Java cannot do by itself. */
interface Pinger {
  PingOutput ping(
      InetAddress host, int count, int payloadBytes, double intervalMillis, double waitMillis)
      throws IOException, InterruptedException;
}
