package org.enablegrid.transfer.internal.remote.gridftp;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.enablegrid.transfer.model.ChecksumAlgorithm;

/** What a server says that it can do (RFC 2389): each feature's name, and the rest of its line. */
record Features(Map<String, String> details) {
  static Features of(Reply reply) {
    Map<String, String> details = new HashMap<>();
    for (String line : reply.isRefusal() ? List.<String>of() : reply.lines()) {
      String[] words = line.strip().toUpperCase(Locale.ROOT).split(" ", 2);
      details.merge(words[0], words.length > 1 ? words[1] : "", (one, other) -> one + ";" + other);
    }
    return new Features(details);
  }

  boolean has(String name) {
    return details.containsKey(name);
  }

  /** MODE E, with several streams. */
  boolean hasBlocks() {
    return has("PARALLEL");
  }

  /** Globus lists "CKSM MD5:10;ADLER32:10;", and dCache "CKSUM ADLER32,MD5". */
  boolean hasChecksum(ChecksumAlgorithm algorithm) {
    String names = details.getOrDefault("CKSM", "") + ";" + details.getOrDefault("CKSUM", "");
    return Arrays.asList(names.split("[;:, ]")).contains(algorithm.name());
  }
}
