package org.enablegrid.transfer.internal.diagnosis;

/**
 * What a disk does without the network. A rate that was not measured is 0.
 *
 * @param problem why not; empty if both were
 */
public record DiskSpeed(long writeBytesPerSecond, long readBytesPerSecond, String problem) {
  public static DiskSpeed untested(String problem) {
    return new DiskSpeed(0, 0, problem);
  }
}
