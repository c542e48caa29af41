package org.enablegrid.transfer.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import org.enablegrid.transfer.model.FilePath;

/** Makes symbolic links. */
final class Links {
  private Links() {}

  static boolean isTarget(byte[] target) {
    for (byte b : target) {
      if (b == 0) {
        return false;
      }
    }
    return target.length > 0 && target.length <= FilePath.MAX_BYTES;
  }

  /** Puts a link at {@code entry} by a rename, which no directory gives way to. */
  static void replace(Path entry, byte[] target, Instant modified) throws IOException {
    Path scratch = entry.resolveSibling(StagingNames.randomScratch());
    Files.createSymbolicLink(scratch, verbatim(target));
    try {
      Attributes.trySetTime(scratch, modified, NOFOLLOW_LINKS);
      Files.move(scratch, entry, ATOMIC_MOVE);
    } catch (IOException e) {
      Files.deleteIfExists(scratch);
      throw e;
    }
  }

  /** A path keeps a trailing slash, common in links, only if it comes escaped in a URI. */
  private static Path verbatim(byte[] target) {
    boolean absolute = target[0] == '/';
    String escaped =
        HexFormat.of().withPrefix("%").formatHex(target, absolute ? 1 : 0, target.length);
    Path path = Path.of(URI.create("file:///" + escaped));
    return absolute ? path : path.subpath(0, path.getNameCount());
  }
}
