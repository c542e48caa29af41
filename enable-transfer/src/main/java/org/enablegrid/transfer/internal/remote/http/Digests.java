package org.enablegrid.transfer.internal.remote.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.zip.CRC32C;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Asks a server for checksums, by RFC 3230 as the grid's storage does. Lives on the loop. */
final class Digests {
  /** A server may have to read the whole file first. */
  static final Duration PATIENCE = Duration.ofHours(1);

  private final HttpSession session;
  private final Set<ChecksumAlgorithm> offered = EnumSet.noneOf(ChecksumAlgorithm.class);
  private final Set<ChecksumAlgorithm> lacking = EnumSet.noneOf(ChecksumAlgorithm.class);

  Digests(HttpSession session) {
    this.session = session;
  }

  /**
   * In lower-case hex; empty if the server has none. One that has never had any is not asked again.
   */
  CompletableFuture<Optional<String>> ask(FilePath path, ChecksumAlgorithm algorithm) {
    if (lacking.contains(algorithm) && !offered.contains(algorithm)) {
      return completedFuture(Optional.empty());
    }
    return session
        .ask(
            new Request("HEAD", path).with("Want-Digest", nameOf(algorithm)).withPatience(PATIENCE))
        .thenApply(
            reply -> {
              Optional<String> digest = reply.isSuccess() ? in(reply, algorithm) : Optional.empty();
              if (digest.isPresent() || !reply.isAbsent()) {
                (digest.isPresent() ? offered : lacking).add(algorithm);
              }
              return digest;
            });
  }

  private static Optional<String> in(Reply reply, ChecksumAlgorithm algorithm) {
    for (String item : String.join(",", reply.headers().getAll("Digest")).split(",", -1)) {
      String[] pair = item.strip().split("=", 2);
      if (pair.length == 2 && pair[0].equalsIgnoreCase(nameOf(algorithm))) {
        return toHex(pair[1], algorithm);
      }
    }
    return Optional.empty();
  }

  /** Some stores drop a sum's leading zeros, and some give hex where the RFC says base64. */
  private static Optional<String> toHex(String value, ChecksumAlgorithm algorithm) {
    int bytes =
        switch (algorithm) {
          case ADLER32, CRC32C -> Integer.BYTES;
          case MD5 -> 16;
          case SHA256 -> 32;
        };
    if (value.matches("\\p{XDigit}+")
        && (value.length() == 2 * bytes
            || (bytes == Integer.BYTES && value.length() < 2 * bytes))) {
      return Optional.of("0".repeat(2 * bytes - value.length()) + value.toLowerCase(Locale.ROOT));
    }
    try {
      return Optional.of(Base64.getDecoder().decode(value))
          .filter(sum -> sum.length == bytes)
          .map(HexFormat.of()::formatHex);
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  private static String nameOf(ChecksumAlgorithm algorithm) {
    return algorithm == ChecksumAlgorithm.SHA256
        ? "sha-256"
        : algorithm.name().toLowerCase(Locale.ROOT);
  }

  /**
   * For a download that has no sum of its own, as the server has none or it was resumed. Where a
   * comparison is required, this fails a chain of futures; if resumed, so that it starts afresh.
   */
  void leaveUncompared(FileInfo file, @Nullable CompletableFuture<Optional<String>> theirs) {
    if (!session.remote.access().requiresChecksum() || file.sizeBytes() == 0) {
      return;
    }
    Location location = session.remote.locate(file.path());
    throw new CompletionException(
        theirs != null && theirs.isDone() && theirs.join().isEmpty()
            ? noSumOf(location)
            : new TransferException(
                TransferException.Code.CORRUPT,
                location
                    + " did not come in one run, so its Adler-32 was not compared; try again"));
  }

  private static TransferException noSumOf(Location file) {
    return new TransferException(
        TransferException.Code.INVALID,
        "the server gives no Adler-32 of "
            + file
            + "; to do without, send 'RequireChecksumVerification: false'");
  }

  /** Fails a chain of futures if the server's sum is not ours, or is required and missing. */
  void compare(Location file, Optional<String> theirs, String ours) {
    if (theirs.isEmpty() && session.remote.access().requiresChecksum()) {
      throw new CompletionException(noSumOf(file));
    }
    if (theirs.filter(sum -> !sum.equals(ours)).isPresent()) {
      throw new CompletionException(
          new TransferException(
              TransferException.Code.CORRUPT,
              "the server gives "
                  + file
                  + " the Adler-32 "
                  + theirs.get()
                  + ", but the bytes that crossed have "
                  + ours
                  + "; have its operator check the storage"));
    }
  }
}
