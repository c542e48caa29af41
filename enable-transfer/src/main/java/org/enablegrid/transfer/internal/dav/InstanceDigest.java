package org.enablegrid.transfer.internal.dav;

import io.netty.handler.codec.http.HttpHeaders;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.transfer.internal.remote.foreign.Checksummer;
import org.enablegrid.transfer.model.ChecksumAlgorithm;

/** The algorithms of Digest and Want-Digest (RFC 3230), and how each writes its value. */
enum InstanceDigest {
  ADLER32("adler32", ChecksumAlgorithm.ADLER32),
  CRC32C("crc32c", ChecksumAlgorithm.CRC32C),
  MD5("md5", ChecksumAlgorithm.MD5),
  SHA256("sha-256", ChecksumAlgorithm.SHA256);

  private static final Pattern WISH =
      Pattern.compile("([\\w-]+)(?:\\s*;\\s*[qQ]=([01](?:\\.[0-9]*)?))?");

  private final String token;
  private final ChecksumAlgorithm algorithm;

  InstanceDigest(String token, ChecksumAlgorithm algorithm) {
    this.token = token;
    this.algorithm = algorithm;
  }

  /** The known algorithm that a request prefers. */
  static Optional<InstanceDigest> wanted(HttpHeaders headers) {
    Optional<InstanceDigest> best = Optional.empty();
    double bestWeight = 0;
    for (String item : items(headers, "Want-Digest")) {
      Matcher wish = WISH.matcher(item.strip());
      if (wish.matches() && named(wish.group(1)).isPresent()) {
        double weight = wish.group(2) == null ? 1 : Double.parseDouble(wish.group(2));
        if (weight > bestWeight) {
          best = named(wish.group(1));
          bestWeight = weight;
        }
      }
    }
    return best;
  }

  /**
   * The known digests that a request gives for its body, in hex.
   *
   * @throws IllegalArgumentException if one is malformed
   */
  static Map<InstanceDigest, String> claimed(HttpHeaders headers) {
    Map<InstanceDigest, String> claims = new EnumMap<>(InstanceDigest.class);
    if (headers.contains("Content-MD5")) {
      claims.put(MD5, MD5.toHex(headers.get("Content-MD5")));
    }
    for (String item : items(headers, "Digest")) {
      String[] parts = item.split("=", 2);
      named(parts[0].strip())
          .ifPresent(
              kind -> claims.put(kind, kind.toHex(parts.length < 2 ? "" : parts[1].strip())));
    }
    return claims;
  }

  private static List<String> items(HttpHeaders headers, String name) {
    return List.of(String.join(",", headers.getAll(name)).split(",", -1));
  }

  private static Optional<InstanceDigest> named(String name) {
    return Arrays.stream(values()).filter(kind -> kind.token.equalsIgnoreCase(name)).findFirst();
  }

  ChecksumAlgorithm algorithm() {
    return algorithm;
  }

  /** The value of a Digest header. */
  String format(String hex) {
    return token
        + "="
        + (isNumber() ? hex : Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex)));
  }

  /** Some stores drop the leading zeros of a number. */
  private String toHex(String value) {
    try {
      return isNumber()
          ? HexFormat.of().toHexDigits(Integer.parseUnsignedInt(value, 16))
          : HexFormat.of().formatHex(Base64.getDecoder().decode(value));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the " + token + " digest is malformed; give it in " + (isNumber() ? "hex" : "base64"),
          e);
    }
  }

  private boolean isNumber() {
    return this == ADLER32 || this == CRC32C;
  }

  Checksummer start() {
    return new Checksummer(algorithm);
  }
}
