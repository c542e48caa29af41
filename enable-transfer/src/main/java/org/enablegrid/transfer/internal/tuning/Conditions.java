package org.enablegrid.transfer.internal.tuning;

import java.util.List;

/**
 * What is known before the first byte.
 *
 * @param fixedStreams 0 to let the controller choose
 * @param streamWindowBytes the most that one stream can keep in flight, by what both kernels grant
 * @param congestionControls those that the sender may use, its default first; empty without the
 *     native transport, which also means no TCP_INFO and no pacing
 * @param knownBytesPerSecond the remembered bottleneck; 0 if there is none
 * @param limitBytesPerSecond the caller's limit; 0 if there is none
 * @param cores those of the end that has fewer
 */
public record Conditions(
    int firstStreams,
    int fixedStreams,
    int rttMicros,
    long streamWindowBytes,
    List<String> congestionControls,
    long knownBytesPerSecond,
    long limitBytesPerSecond,
    int cores) {
  /** Below this, loss costs next to nothing, and pacing's timers only cost processor time. */
  static final int LOCAL_RTT_MICROS = 2000;

  private static final String BBR = "bbr";

  boolean isLocal() {
    return rttMicros < LOCAL_RTT_MICROS;
  }

  boolean hasTcpInfo() {
    return !congestionControls.isEmpty();
  }

  /** BBR does not take random loss for congestion, and can double its rate in a round trip. */
  boolean usesBbr() {
    return !isLocal() && congestionControls.contains(BBR);
  }

  String congestionControl() {
    return usesBbr() ? BBR : hasTcpInfo() ? congestionControls.get(0) : "";
  }
}
