package org.enablegrid.transfer.internal.remote.http;

import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.Adler32;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Range;

/** The Adler-32 of a file whose blocks come in any order, some of them twice. Pure. */
final class Adler32Sum {
  private static final int MODULUS = 65_521;

  private final long sizeBytes;
  private final CrcLedger seen = new CrcLedger();
  private long sum;
  private long weightedSum;

  Adler32Sum(long sizeBytes) {
    this.sizeBytes = sizeBytes;
  }

  /** RFC 1950's second sum counts each byte once for every byte from itself to the end. */
  void add(Block block) {
    for (Range part : seen.addMissing(block)) {
      Adler32 adler = new Adler32();
      adler.update(block.bytes(part));
      long partSum = (adler.getValue() & 0xFFFF) - 1;
      long partWeighted = (adler.getValue() >>> 16) - part.length();
      sum = Math.floorMod(sum + partSum, MODULUS);
      weightedSum =
          Math.floorMod(
              weightedSum + partWeighted + partSum * ((sizeBytes - part.end()) % MODULUS), MODULUS);
    }
  }

  /** In hex; empty unless every byte was seen. */
  Optional<String> result() {
    long value = ((weightedSum + sizeBytes) % MODULUS) << 16 | (sum + 1) % MODULUS;
    return seen.coveredBytes() == sizeBytes
        ? Optional.of(HexFormat.of().toHexDigits((int) value))
        : Optional.empty();
  }
}
