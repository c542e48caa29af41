package org.enablegrid.transfer.internal.remote.foreign;

import java.util.HexFormat;
import java.util.zip.Adler32;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Range;

/** The Adler-32 and CRC32C of a file whose pieces come in any order, some twice. */
public final class PieceSums {
  /** RFC 1950, 8.2. */
  private static final int MODULUS = 65_521;

  private final CrcLedger crcs = new CrcLedger();

  /** The sum of all bytes, and that of each byte times its offset. */
  private long sum;

  private long weightedSum;

  private boolean unseen;

  /** Counts the parts of the block that are new. */
  public void add(Block block) {
    for (Range gap : crcs.addMissing(block)) {
      Adler32 adler = new Adler32();
      adler.update(block.bytes(gap));
      count(gap, (int) adler.getValue());
    }
  }

  /** Counts a range of which only the CRC is known. The file then has no Adler-32. */
  public void addUnseen(Range range, int crc) {
    unseen |= crcs.addIfMissing(range, crc);
  }

  public boolean hasUnseen() {
    return unseen;
  }

  /**
   * For n bytes d(i), Adler's halves are a = 1 + sum of d(i) and b = n + sum of (n - i) d(i). So a
   * piece that ends at e adds a - 1 to the sum, and e (a - 1) - (b - n) to the weighted sum.
   */
  private void count(Range piece, int adler) {
    long bytes = (adler & 0xFFFF) - 1L;
    long fromEnd = (adler >>> 16) - piece.length() % MODULUS;
    sum = Math.floorMod(sum + bytes, MODULUS);
    weightedSum = Math.floorMod(weightedSum + piece.end() % MODULUS * bytes - fromEnd, MODULUS);
  }

  public long coveredBytes() {
    return crcs.coveredBytes();
  }

  /** Once every byte is covered. */
  public int crc32c() {
    return crcs.wholeCrc();
  }

  /** In hex, as servers give it, once every byte is covered. */
  public String adler32() {
    long length = crcs.coveredBytes() % MODULUS;
    int high = Math.floorMod(length + length * sum - weightedSum, MODULUS);
    return HexFormat.of().toHexDigits(high << 16 | Math.floorMod(1 + sum, MODULUS));
  }
}
