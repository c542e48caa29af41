package org.enablegrid.transfer.internal.tuning;

/**
 * The sending end at one moment. Counters are totals since the session began, over all streams,
 * those that have ended included. Without TCP_INFO, what comes from it stays 0.
 *
 * @param streams how many take blocks now
 * @param deliveredBytes what the receiver has, in order or not
 * @param starvedNanos time for which streams had nothing to send
 * @param receiverPaused whether the receiver has lately stopped reading
 * @param busyMicros time with data in flight, summed over streams
 * @param windowLimitedMicros the part of that in which a socket buffer was the limit
 * @param rttMicros the smoothed round trip, averaged over streams
 */
public record PathSample(
    long nowNanos,
    int streams,
    int allowedStreams,
    long deliveredBytes,
    long starvedNanos,
    boolean receiverPaused,
    long sentBytes,
    long retransmittedBytes,
    long busyMicros,
    long windowLimitedMicros,
    int rttMicros,
    int minRttMicros,
    long inFlightBytes) {}
