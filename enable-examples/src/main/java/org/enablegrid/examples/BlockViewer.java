package org.enablegrid.examples;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.ByteRange;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.RemoteFile;
import org.enablegrid.transfer.model.Site;

/** Shows blocks of a file at a site in hex, and fetches nothing else of it. */
public final class BlockViewer {
  private static final int BLOCK_BYTES = 512;
  private static final int ROW_BYTES = 16;

  private BlockViewer() {}

  /** Takes the site's HOST[:PORT], its token's file, a path at the site, and blocks' numbers. */
  public static void main(String[] args) throws IOException {
    if (args.length < 4) {
      throw new IllegalArgumentException("give HOST[:PORT] TOKEN_FILE PATH BLOCK...");
    }
    Site site = Site.of("source", args[0], Files.readString(Path.of(args[1])).strip());
    try (TransferClient client = TransferClient.builder().site(site).build();
        RemoteFile file = client.open(Location.of(site.name(), FilePath.of(args[2])))) {
      List<ByteRange> blocks = new ArrayList<>();
      for (int i = 3; i < args.length; i++) {
        blocks.add(block(Long.parseLong(args[i]), file.size()));
      }
      // One list costs one round trip, however scattered its ranges.
      try (RemoteFile.Ranges ranges = file.fetch(blocks)) {
        for (var part = ranges.next(); part.isPresent(); part = ranges.next()) {
          show(part.get().range().offset(), part.get().bytes());
        }
      }
    }
  }

  private static ByteRange block(long number, long fileBytes) {
    long blocks = (fileBytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
    if (number < 0 || number >= blocks) {
      throw new IllegalArgumentException("no block " + number + ": the file has " + blocks);
    }
    long offset = number * BLOCK_BYTES;
    return new ByteRange(offset, (int) Math.min(BLOCK_BYTES, fileBytes - offset));
  }

  private static void show(long offset, ByteBuffer bytes) {
    for (long rowOffset = offset; bytes.hasRemaining(); rowOffset += ROW_BYTES) {
      byte[] row = new byte[Math.min(ROW_BYTES, bytes.remaining())];
      bytes.get(row);
      System.out.printf("%012x  %s%n", rowOffset, HexFormat.ofDelimiter(" ").formatHex(row));
    }
  }
}
