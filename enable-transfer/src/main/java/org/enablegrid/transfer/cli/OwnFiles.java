package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;

/** Keeps a request from copying or deleting the files that it writes of itself. */
final class OwnFiles {
  private OwnFiles() {}

  /** The patterns that match a local file, in each of the request's trees that holds it. */
  static List<String> patternsOf(Path file, TransferRequest request) {
    Path own = file.toAbsolutePath().normalize();
    List<Location> trees = new ArrayList<>(request.sources());
    if (request.operation() != TransferRequest.Operation.COPY) {
      trees.add(request.destination());
    }
    List<String> patterns = new ArrayList<>();
    for (Location tree : trees) {
      Path top = tree.localPath().map(path -> path.toAbsolutePath().normalize()).orElse(null);
      if (top != null && own.startsWith(top) && !own.equals(top)) {
        boolean byName = request.sources().size() > 1 && !tree.isContents();
        Path below = own.subpath(top.getNameCount() - (byName ? 1 : 0), own.getNameCount());
        String text = new String(OsText.encode(OsText.of(below)), UTF_8);
        patterns.add("/" + text.replaceAll("[*?\\[\\\\]", "\\\\$0"));
      }
    }
    return patterns;
  }
}
