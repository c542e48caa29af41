package org.enablegrid.transfer.internal.rules;

import java.util.Comparator;

/** What a choice among sites goes by. An answer may take a measurement, so ask only at need. */
public interface Outlook {
  /**
   * A measured path.
   *
   * @param bytesPerSecond 0 if unknown
   */
  record Link(long bytesPerSecond, int rttMicros) {
    public static final Link NONE = new Link(0, Integer.MAX_VALUE);

    /** Rates within the same power of two are equal, so that noise does not scatter a data set. */
    static final Comparator<Link> BY_RATE =
        Comparator.comparingInt(link -> Long.numberOfLeadingZeros(link.bytesPerSecond));

    public static final Comparator<Link> FASTEST_FIRST = BY_RATE.thenComparingInt(Link::rttMicros);
  }

  Link link(String from, String to);

  /** Less what is already on its way there; {@link Long#MAX_VALUE} if unknown. */
  long freeBytes(String site);
}
