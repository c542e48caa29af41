package org.enablegrid.transfer.internal.trace;

/**
 * How far a peer's clock is ahead of ours, by Cristian's method. The peer read its clock between
 * our question and its answer, so taking the middle is wrong by at most half the round trip: asked
 * at 0, answered "5,090 ms" at 180 ms, it is 5,000 ms ahead, give or take 90. The quickest exchange
 * has met the least queueing, and stands until the clocks may have drifted by what it gained.
 */
public final class ClockOffset {
  /** What RFC 5905 allows a disciplined clock. */
  private static final double DRIFT = 15e-6;

  private boolean known;
  private long aheadMicros;
  private long errorMicros;
  private long measuredAtMicros;

  /** Returns whether this exchange has replaced the estimate. */
  public boolean exchanged(long askedMicros, long peerMicros, long answeredMicros) {
    long halfTripMicros = (answeredMicros - askedMicros) / 2;
    if (halfTripMicros < 0
        || (known && halfTripMicros >= errorMicros + DRIFT * (answeredMicros - measuredAtMicros))) {
      return false;
    }
    known = true;
    aheadMicros = peerMicros - askedMicros - halfTripMicros;
    errorMicros = halfTripMicros;
    measuredAtMicros = answeredMicros;
    return true;
  }

  public boolean isKnown() {
    return known;
  }

  public long aheadMicros() {
    return aheadMicros;
  }

  /** The most by which the estimate was wrong when it was made. */
  public long errorMicros() {
    return errorMicros;
  }

  /** One of the peer's events, by our clock. */
  public Event removeFrom(Event event) {
    Event ours = event.at(event.atMicros() - aheadMicros);
    return event.kind() != Kind.CLOCK
        ? ours
        : ours.with(Field.OFFSET_US, event.number(Field.OFFSET_US) + aheadMicros)
            .with(Field.ERROR_US, event.number(Field.ERROR_US) + errorMicros);
  }
}
