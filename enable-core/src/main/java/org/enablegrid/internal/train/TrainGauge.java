package org.enablegrid.internal.train;

import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the lengths of packet trains, and turns their round trips into a bottleneck. Pure; not
 * thread-safe.
 *
 * <p>The last packet of a burst is acknowledged one RTT after it was sent, plus the time that the
 * whole burst occupies the narrowest link. Trains grow with TCP's window until that excess nears 2
 * ms: long enough to time, and short enough for a shallow queue. That is 6 packets at 45 Mbit/s and
 * 150 at 1 Gbit/s, so small socket buffers do not matter, nor does it matter how offload lumps the
 * packets together.
 *
 * <p>The excess counts only if it grows in proportion to the train. Other traffic's queue, or a
 * sender that paces, adds a delay that does not; trains then keep growing until they swamp it, or
 * the bottleneck stays unknown.
 */
final class TrainGauge {
  /** It lasts 1.8 ms at 9 Gbit/s. */
  static final int MAX_TRAIN_BYTES = 2 << 20;

  private static final int FIRST_SEGMENTS = 2;
  private static final int HEADER_BYTES = 52;
  private static final int MAX_TRAINS = 16;
  private static final int CONFIRMING_TRAINS = 3;
  private static final double AIMED_MILLIS = 1.8;
  private static final double CLEAR_MILLIS = 1;
  private static final double UNCHECKED_MILLIS = 1.5;

  /** The least that is trusted where the window allows no longer train. */
  private static final double FAINT_MILLIS = 0.3;

  /** An excess beyond this could be a queue that happened to double, so it needs two witnesses. */
  private static final double SUSPICIOUS_MILLIS = 3;

  /** How much an idle host's wake-up adds to a round trip. */
  private static final double NOISE_MILLIS = 0.3;

  private static final double MIN_GROWTH = 1.7;
  private static final double MAX_CORRECTION = 1.05;

  private record Train(int segments, double roundTripMillis) {}

  private final int segmentBytes;
  private final List<Train> trains = new ArrayList<>();
  private double neededMillis = CLEAR_MILLIS;
  private double rttNoiseMillis = NOISE_MILLIS;
  private double minRttMillis;
  private int segments;
  private int sent;
  private int confirmations;
  private boolean outOfRoom;

  TrainGauge(int segmentBytes) {
    this.segmentBytes = segmentBytes;
  }

  /** Returns the next train's segments, given the room in TCP's windows; 0 if none is needed. */
  int next(int roomSegments) {
    int room = Math.min(roomSegments, MAX_TRAIN_BYTES / segmentBytes);
    boolean known = isClear();
    // Offload may leave a train a lone last segment, so the first check has another length.
    int grown = known ? segments + (confirmations == 0 ? 2 : 0) : (int) (segments * MIN_GROWTH) + 1;
    // Even, since a receiver may sit on an odd last segment while it waits for a second.
    int next = Math.min(room, sent == 0 ? FIRST_SEGMENTS : Math.max(aimedSegments(), grown)) & ~1;
    outOfRoom = !known && next < 1.2 * segments;
    confirmations += known || outOfRoom ? 1 : 0;
    if (sent++ >= MAX_TRAINS || confirmations > CONFIRMING_TRAINS || next < FIRST_SEGMENTS) {
      return 0;
    }
    segments = next;
    return next;
  }

  /** Takes in the time from the latest train's first packet to its last acknowledgement. */
  void add(double roundTripMillis, double minRttMillis) {
    this.minRttMillis = minRttMillis;
    trains.add(new Train(segments, roundTripMillis));
  }

  /** Returns whether the trains so far show the bottleneck. */
  boolean isClear() {
    return segmentsPerMilli(CLEAR_MILLIS) > 0;
  }

  /** Returns whether noise in the least RTT could matter beside the longest train. */
  boolean needsExactRtt() {
    return !trains.isEmpty() && excess(trains.get(trains.size() - 1)) < 20 * NOISE_MILLIS;
  }

  /** Notes that a loss ended the trains, so that a barely clear one cannot be checked. */
  void noteLoss() {
    neededMillis = UNCHECKED_MILLIS;
  }

  /** Takes in a least RTT that many samples have freed of most noise. */
  void setMinRtt(double millis) {
    rttNoiseMillis = NOISE_MILLIS / 3;
    minRttMillis = millis;
  }

  /** Returns the bottleneck with packet headers, or 0 if the trains did not show it. */
  long bitsPerSecond() {
    double rate = segmentsPerMilli(neededMillis);
    return Math.round(
        (rate == 0 && outOfRoom ? segmentsPerMilli(FAINT_MILLIS) : rate)
            * (segmentBytes + HEADER_BYTES)
            * 8000);
  }

  private int aimedSegments() {
    double fastest = 0;
    for (Train train : trains) {
      fastest = Math.max(fastest, train.segments() / (excess(train) + NOISE_MILLIS / 3));
    }
    return (int) Math.min(MAX_TRAIN_BYTES, fastest * AIMED_MILLIS);
  }

  /**
   * Returns the best rate of the long trains that shorter ones bear out, or 0. A train's own ratio
   * is a lower bound, since delay only ever adds. Its slope from the shorter ones takes the hosts'
   * fixed delay out, but is noisier, so it may raise that ratio only a little.
   */
  private double segmentsPerMilli(double minExcessMillis) {
    double best = 0;
    for (Train longer : trains) {
      List<Train> witnesses =
          trains.stream()
              .filter(
                  shorter ->
                      bearsOut(shorter, longer)
                          && excess(longer) - excess(shorter) >= minExcessMillis / 2)
              .toList();
      long lengths = witnesses.stream().map(Train::segments).distinct().count();
      if (excess(longer) >= minExcessMillis
          && lengths >= (excess(longer) > SUSPICIOUS_MILLIS ? 2 : 1)
          && trains.stream().noneMatch(other -> outruns(other, longer))) {
        double ratio = longer.segments() / excess(longer);
        double slope =
            witnesses.stream()
                .mapToDouble(
                    shorter ->
                        (longer.segments() - shorter.segments())
                            / (excess(longer) - excess(shorter)))
                .min()
                .orElseThrow();
        best = Math.max(best, Math.max(ratio, Math.min(slope, MAX_CORRECTION * ratio)));
      }
    }
    return best;
  }

  private boolean bearsOut(Train shorter, Train longer) {
    return shorter.segments() <= 0.7 * longer.segments()
        && excess(shorter) <= 1.1 * predicted(shorter, longer) + NOISE_MILLIS;
  }

  /** A train that beats another's pace shows that one to be late. */
  private boolean outruns(Train other, Train train) {
    return excess(other) < 0.88 * predicted(other, train) - rttNoiseMillis;
  }

  private double predicted(Train train, Train model) {
    return excess(model) * train.segments() / model.segments();
  }

  private double excess(Train train) {
    return Math.max(0, train.roundTripMillis() - minRttMillis);
  }
}
