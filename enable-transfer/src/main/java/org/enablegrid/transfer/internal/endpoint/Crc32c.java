package org.enablegrid.transfer.internal.endpoint;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** CRC32C of a buffer, and of two pieces joined, which the JDK does not offer. */
public final class Crc32c {
  /** Castagnoli's polynomial, lowest power in the highest bit (RFC 3720, B.4). */
  private static final int POLYNOMIAL = 0x82F63B78;

  /** Entry k is x^(8 * 2^k): the effect of appending 2^k zero bytes. */
  private static final int[] SHIFTS = new int[Long.SIZE];

  static {
    SHIFTS[0] = Integer.MIN_VALUE >>> Byte.SIZE;
    for (int k = 1; k < SHIFTS.length; k++) {
      SHIFTS[k] = multiply(SHIFTS[k - 1], SHIFTS[k - 1]);
    }
  }

  private Crc32c() {}

  /** The CRC of what remains in the buffer, which is left as it is. */
  public static int of(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.duplicate());
    return (int) crc.getValue();
  }

  /** crc(A + B) = crc(A) * x^(8 * length of B) + crc(B), in polynomials over GF(2). */
  public static int combine(int first, int second, long secondLengthBytes) {
    int shifted = first;
    for (long bits = secondLengthBytes; bits != 0; bits &= bits - 1) {
      shifted = multiply(shifted, SHIFTS[Long.numberOfTrailingZeros(bits)]);
    }
    return shifted ^ second;
  }

  private static int multiply(int left, int right) {
    int product = 0;
    for (int rest = left, term = right; rest != 0; rest <<= 1) {
      product ^= rest < 0 ? term : 0;
      term = (term >>> 1) ^ (-(term & 1) & POLYNOMIAL);
    }
    return product;
  }
}
