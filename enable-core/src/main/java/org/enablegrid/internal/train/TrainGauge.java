package org.enablegrid.internal.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Chooses train lengths and turns their arrivals into a bottleneck. Pure; not thread-safe.
 *
 * <p>Packets sent back to back leave the narrowest link spaced at its rate. Trains double, as TCP's
 * window does, until one occupies that link for 2 ms: long enough to time in user space, and short
 * enough for a shallow queue. That is 7 packets at 45 Mbit/s and 166 at 1 Gbit/s. Because a train
 * needs no more window than that, small socket buffers do not matter.
 */
public final class TrainGauge {
  /** No request may exceed this. It lasts 2 ms at 4 Gbit/s. */
  static final int MAX_TRAIN_BYTES = 1 << 20;

  private static final double TRAIN_SECONDS = 0.002;

  /** Fits TCP's initial window of ten, with the message that leads a train. */
  private static final int FIRST_SEGMENTS = 8;

  private static final int MIN_SEGMENTS = 5;
  private static final int HEADER_BYTES = 52;
  private static final int AGREEING_TRAINS = 4;
  private static final int MAX_TRAINS = 16;
  private static final double AGREEMENT = 0.04;

  /** Trains shorter than this share of the longest are too coarse to count. */
  private static final double COMPARABLE_LENGTH = 0.4;

  private final int segmentBytes;
  private final List<Arrivals.Flight> flights = new ArrayList<>();
  private int segments = FIRST_SEGMENTS;
  private long longestFlightBytes;
  private int trains;
  private boolean growing = true;

  public TrainGauge(int segmentBytes) {
    this.segmentBytes = segmentBytes;
  }

  public int nextBytes() {
    return segments * segmentBytes;
  }

  /**
   * Takes in the train that {@link #nextBytes} asked for.
   *
   * @param pacingBitsPerSecond the rate that a pacing queue at the sender would impose, or 0
   */
  public void add(Arrivals arrivals, long rttNanos, long pacingBitsPerSecond) {
    trains++;
    Arrivals.Flight flight = arrivals.firstFlight(rttNanos);
    double paceRatio =
        flight == null ? 0 : flight.bitsPerSecond() / Math.max(1, pacingBitsPerSecond);
    // A train that came at the sender's pace shows the sender, not the link.
    boolean paced = paceRatio > 0.75 && paceRatio < 1.3;
    if (flight != null) {
      longestFlightBytes = Math.max(longestFlightBytes, flight.bytes());
      if (!paced) {
        flights.add(flight);
      }
    }
    double recent = 0;
    for (Arrivals.Flight earlier :
        flights.subList(Math.max(0, flights.size() - 2), flights.size())) {
      recent = Math.max(recent, earlier.bitsPerSecond());
    }
    double fitting =
        paced || recent == 0 ? Double.MAX_VALUE : recent * TRAIN_SECONDS / 8 / segmentBytes;
    int longest = Math.min(2 * segments, MAX_TRAIN_BYTES / segmentBytes);
    int next = (int) Math.max(MIN_SEGMENTS, Math.min(fitting, longest));
    growing = next > 1.5 * segments;
    segments = next;
  }

  /** Returns whether more trains would add nothing. */
  public boolean isDone() {
    double[] rates = comparableRates();
    long agreeing =
        Arrays.stream(rates)
            .filter(rate -> Math.abs(rate / median(rates) - 1) <= AGREEMENT)
            .count();
    return trains >= MAX_TRAINS || (!growing && agreeing >= AGREEING_TRAINS);
  }

  /** Returns the bottleneck with packet headers, or 0 if no train showed it. */
  public long bitsPerSecond() {
    double[] rates = comparableRates();
    return rates.length == 0
        ? 0
        : Math.round(median(rates) * (segmentBytes + HEADER_BYTES) / segmentBytes);
  }

  private double[] comparableRates() {
    return flights.stream()
        .filter(flight -> flight.bytes() >= COMPARABLE_LENGTH * longestFlightBytes)
        .mapToDouble(Arrivals.Flight::bitsPerSecond)
        .sorted()
        .toArray();
  }

  private static double median(double[] sorted) {
    return sorted[sorted.length / 2];
  }
}
