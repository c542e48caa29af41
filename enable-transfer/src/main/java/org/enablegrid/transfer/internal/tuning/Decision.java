package org.enablegrid.transfer.internal.tuning;

/**
 * How the streams are to be driven from now on.
 *
 * @param congestion empty to leave the kernel's default
 * @param pacingBytesPerSecond for all streams together; 0 for no cap
 */
public record Decision(
    int streams, String congestion, long pacingBytesPerSecond, Limit limit, String reason) {}
