package org.enablegrid.transfer.model;

/** Some consecutive bytes of a file. */
public record ByteRange(long offset, int lengthBytes) {
  /** The longest range, which bounds the memory that one takes. */
  public static final int MAX_BYTES = 64 << 20;

  /**
   * A range of 0 to {@link #MAX_BYTES} bytes.
   *
   * @throws IllegalArgumentException if the offset is negative, or the length out of bounds
   */
  public ByteRange {
    if (offset < 0 || lengthBytes < 0 || offset + lengthBytes < 0) {
      throw new IllegalArgumentException(
          "no file has " + lengthBytes + " bytes at offset " + offset);
    }
    if (lengthBytes > MAX_BYTES) {
      throw new IllegalArgumentException(
          "a range has at most " + MAX_BYTES + " bytes, not " + lengthBytes + "; split it");
    }
  }
}
