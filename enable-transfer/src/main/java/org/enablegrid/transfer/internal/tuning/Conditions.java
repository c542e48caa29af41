package org.enablegrid.transfer.internal.tuning;

import java.util.List;

/**
 * What is known before the first byte.
 *
 * @param fixedStreams 0 to let the controller choose
 * @param streamWindowBytes the most that one stream can keep in flight, by what both kernels grant
 * @param congestionControls those that the sender may use, its default first; empty if it cannot
 *     choose
 * @param knownBytesPerSecond the remembered bottleneck; 0 if there is none
 * @param limitBytesPerSecond the caller's limit; 0 if there is none
 * @param cores those of the end that has fewer
 */
public record Conditions(
    int firstStreams,
    int fixedStreams,
    int rttMicros,
    long streamWindowBytes,
    List<String> congestionControls,
    long knownBytesPerSecond,
    long limitBytesPerSecond,
    int cores) {}
