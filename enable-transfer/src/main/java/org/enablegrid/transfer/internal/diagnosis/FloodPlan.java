package org.enablegrid.transfer.internal.diagnosis;

/**
 * How one trial sends.
 *
 * @param fromDisk whether no more is sent than the gauged disk has read
 * @param pacedBytesPerSecond for each stream, which then uses BBR if it may; 0 to leave them alone
 */
public record FloodPlan(int millis, boolean fromDisk, long pacedBytesPerSecond) {
  public static final int MAX_MILLIS = 30_000;
}
