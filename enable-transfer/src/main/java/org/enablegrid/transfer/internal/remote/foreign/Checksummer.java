package org.enablegrid.transfer.internal.remote.foreign;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.Adler32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.enablegrid.transfer.model.ChecksumAlgorithm;

/** One checksum of bytes that come in order. */
public final class Checksummer {
  private final Consumer<ByteBuffer> update;
  private final Supplier<String> result;

  public Checksummer(ChecksumAlgorithm algorithm) {
    if (algorithm == ChecksumAlgorithm.ADLER32 || algorithm == ChecksumAlgorithm.CRC32C) {
      Checksum sum = algorithm == ChecksumAlgorithm.ADLER32 ? new Adler32() : new CRC32C();
      this.update = sum::update;
      this.result = () -> HexFormat.of().toHexDigits((int) sum.getValue());
    } else {
      MessageDigest digest = digest(algorithm == ChecksumAlgorithm.MD5 ? "MD5" : "SHA-256");
      this.update = digest::update;
      this.result = () -> HexFormat.of().formatHex(digest.digest());
    }
  }

  private static MessageDigest digest(String name) {
    try {
      return MessageDigest.getInstance(name);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalArgumentException(
          "this Java runtime has no " + name + "; choose another", e);
    }
  }

  /** Consumes the buffer. */
  public void update(ByteBuffer bytes) {
    update.accept(bytes);
  }

  /** Once, in lower-case hex. */
  public String result() {
    return result.get();
  }
}
