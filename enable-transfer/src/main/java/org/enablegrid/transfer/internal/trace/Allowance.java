package org.enablegrid.transfer.internal.trace;

/** A token bucket that fills more slowly as the trace ages, as a {@link Cadence} does. */
final class Allowance {
  private final long startMicros;
  private final double perSecond;
  private final double mostSaved;
  private double tokens;
  private long filledAtMicros;

  Allowance(long startMicros, int first, double perSecond, int mostSaved) {
    this.startMicros = startMicros;
    this.perSecond = perSecond;
    this.mostSaved = mostSaved;
    this.tokens = first;
    this.filledAtMicros = startMicros;
  }

  boolean take(long nowMicros) {
    double earned =
        (nowMicros - filledAtMicros) / 1e6 * perSecond / Cadence.thinning(nowMicros - startMicros);
    tokens = Math.max(tokens, Math.min(mostSaved, tokens + earned));
    filledAtMicros = nowMicros;
    if (tokens < 1) {
      return false;
    }
    tokens--;
    return true;
  }
}
