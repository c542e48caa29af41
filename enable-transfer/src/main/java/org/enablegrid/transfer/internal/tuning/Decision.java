package org.enablegrid.transfer.internal.tuning;

/**
 * How the streams are to be driven from now on, and why.
 *
 * @param congestion empty to leave the kernel's default
 * @param pacingBytesPerSecond for all streams together; 0 for no cap
 * @param fresh rises each time the congestion control is to forget what it knows of the path
 */
public record Decision(
    int streams,
    String congestion,
    long pacingBytesPerSecond,
    int fresh,
    Limit limit,
    String reason) {}
