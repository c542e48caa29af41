package org.enablegrid.examples;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.ByteRange;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.RemoteFile;
import org.enablegrid.transfer.model.Site;

/**
 * Reads scattered ranges of a file at a site, by one list at a time, and says how long each took.
 */
public final class ScatteredReads {
  private static final int RANGE_BYTES = 64 << 10;

  private ScatteredReads() {}

  /**
   * Takes the site's hosts, its token's file and a path at the site. Reads the lists from its
   * input.
   */
  public static void main(String[] args) throws IOException {
    if (args.length != 3) {
      throw new IllegalArgumentException("give HOST[:PORT][,HOST[:PORT]...] TOKEN_FILE PATH");
    }
    String token = Files.readString(Path.of(args[1])).strip();
    Site site = Site.of("source", List.of(args[0].split(",", -1)), () -> token);
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

    try (TransferClient client = TransferClient.builder().site(site).build();
        RemoteFile file = client.open(Location.of(site.name(), FilePath.of(args[2])))) {
      System.out.println(
          file.size() + " bytes; type the offsets of 64 KiB ranges, a list to a line");
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        read(
            file,
            Arrays.stream(line.strip().split("\\s+", -1))
                .map(offset -> new ByteRange(Long.parseLong(offset), RANGE_BYTES))
                .toList());
      }
    }
  }

  /** Prints the seconds taken, and the sum of the ranges' CRC32s. */
  private static void read(RemoteFile file, List<ByteRange> wanted) throws IOException {
    long startNanos = System.nanoTime();
    long sum = 0;
    try (RemoteFile.Ranges ranges = file.fetch(wanted)) {
      for (var part = ranges.next(); part.isPresent(); part = ranges.next()) {
        CRC32 crc = new CRC32();
        crc.update(part.get().bytes());
        sum += crc.getValue();
      }
    }
    System.out.println((System.nanoTime() - startNanos) / 1e9 + " " + sum);
  }
}
