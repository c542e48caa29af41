package org.enablegrid.transfer.internal.tuning;

/**
 * The sending end at one moment. Counters are totals since the session began, over all streams,
 * those that have ended included. Without TCP_INFO, all from {@code sentBytes} on stay 0.
 *
 * @param streams how many are sending, retired ones that have not finished included
 * @param deliveredBytes what the receiver has, in order or not
 * @param starvedNanos time for which streams had nothing to send
 * @param receiverPaused whether the receiver has lately stopped reading
 * @param hostBusy the share of this host's processors lately in use
 * @param busyMicros time with data in flight, summed over streams
 * @param windowLimitedMicros the part of that in which a socket buffer was the limit
 * @param rttMicros the least smoothed round trip of any stream: a real queue delays them all
 */
public record PathSample(
    long nowNanos,
    int streams,
    int allowedStreams,
    long deliveredBytes,
    long starvedNanos,
    boolean receiverPaused,
    double hostBusy,
    long sentBytes,
    long retransmittedBytes,
    long busyMicros,
    long windowLimitedMicros,
    int rttMicros,
    int minRttMicros,
    long inFlightBytes,
    long congestionWindowBytes) {}
