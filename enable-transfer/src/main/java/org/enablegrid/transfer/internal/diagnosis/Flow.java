package org.enablegrid.transfer.internal.diagnosis;

/**
 * What the sender saw of one trial. The steady part is its second half, as a mean over slow start
 * says more of the trial's length than of the path (Dunigan, Web100 at ORNL).
 *
 * @param bytesPerSecond delivered in the steady part
 * @param peakBytesPerSecond the most delivered over any round trip or more
 * @param rising whether the rate still grew there
 */
public record Flow(
    long bytesPerSecond,
    long peakBytesPerSecond,
    boolean rising,
    int streams,
    Handshake handshake,
    Waits waits,
    Delay delay,
    Losses losses) {
  /**
   * What the two kernels agreed on. All is 0 or false without TCP_INFO.
   *
   * @param mssBytes the payload of the sender's packets
   * @param advertisedMssBytes what the sender's own route allows
   */
  public record Handshake(
      boolean sack,
      boolean timestamps,
      boolean windowScaling,
      int mssBytes,
      int advertisedMssBytes,
      String congestion) {
    public static final Handshake UNKNOWN = new Handshake(false, false, false, 0, 0, "");
  }

  /**
   * What a stream waited for, as shares of the steady part.
   *
   * @param data the share in which it had nothing left to send
   * @param peerWindowBytes the widest that the receiver offered
   * @param inFlightBytes the most that was unacknowledged
   */
  public record Waits(
      double receiveWindow,
      double sendBuffer,
      double data,
      long peerWindowBytes,
      long inFlightBytes) {}

  /**
   * Over the whole trial.
   *
   * @param deepestQueueMicros the most by which the round trip grew and stayed grown
   * @param queueAtLossMicros by how much it had grown when losses began, as a median
   */
  public record Delay(int minRttMicros, int deepestQueueMicros, int queueAtLossMicros) {}

  /**
   * What had to be sent again.
   *
   * @param episodes the round trips of the whole trial in which something was sent again
   * @param steadyEpisodes those of the steady part, less any that a pause has provoked
   * @param steadyShare the part of the steady bytes that had to be sent again
   */
  public record Losses(int episodes, int steadyEpisodes, double steadyShare) {}

  /**
   * What this flow shows that the path can carry. A peak counts only where it is more than noise.
   */
  public long capacityBytesPerSecond() {
    return peakBytesPerSecond > 1.2 * bytesPerSecond ? peakBytesPerSecond : bytesPerSecond;
  }

  boolean hasTcpInfo() {
    return handshake.mssBytes > 0;
  }

  /** The queue that would still count as none: 10 ms, or a quarter of a shorter round trip. */
  int slightQueueMicros() {
    return Math.min(10_000, delay.minRttMicros / 4);
  }

  /** A deep queue lengthens the round trip before it drops. Other loss comes without warning. */
  public boolean lostWithoutQueue() {
    return losses.episodes > 0 && delay.queueAtLossMicros < slightQueueMicros();
  }
}
