package org.enablegrid.transfer.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferRequest;

/** Which of a request's listed paths each destination has yet to account for. */
final class Outstanding {
  /** Sorted. Without a list, the whole source. */
  private final List<FilePath> listed;

  private final int destinations;
  private final Map<Optional<String>, BitSet> endedBySite = new HashMap<>();

  Outstanding(TransferRequest request) {
    this.listed =
        request.selection().paths().orElse(List.of(FilePath.ROOT)).stream()
            .sorted()
            .distinct()
            .toList();
    this.destinations = request.destinations().size();
  }

  /**
   * Notes a result, and gives the paths that it stands for. A failure above the listed paths, as of
   * a whole site, stands for those alone, or a rerun would take files that were never asked for.
   */
  List<FilePath> account(FileResult result) {
    BitSet ended = endedBySite.computeIfAbsent(result.destination().site(), site -> new BitSet());
    FilePath path = result.path();
    int index = Collections.binarySearch(listed, path);
    if (index >= 0) {
      ended.set(index);
    }
    if (result.failure().isEmpty() || isAskedFor(path)) {
      return List.of(path);
    }
    List<Integer> inside = inside(path, -index - 1);
    List<Integer> open = inside.stream().filter(each -> !ended.get(each)).toList();
    open.forEach(ended::set);
    return inside.isEmpty()
        ? List.of(path)
        : (open.isEmpty() ? inside.subList(0, 1) : open).stream().map(listed::get).toList();
  }

  private boolean isAskedFor(FilePath path) {
    return Collections.binarySearch(listed, path) >= 0
        || (!path.isRoot() && isAskedFor(path.parent()));
  }

  private List<Integer> inside(FilePath directory, int first) {
    byte[] prefix = directory.toBytes();
    List<Integer> found = new ArrayList<>();
    // Names such as "run.log" sort between "run" and "run/a".
    for (int i = first;
        i < listed.size() && Arrays.mismatch(listed.get(i).toBytes(), prefix) == prefix.length;
        i++) {
      if (listed.get(i).startsWith(directory)) {
        found.add(i);
      }
    }
    return found;
  }

  /** What some destination has not accounted for. */
  List<FilePath> left() {
    return IntStream.range(0, listed.size())
        .filter(i -> endedBySite.values().stream().filter(set -> set.get(i)).count() < destinations)
        .mapToObj(listed::get)
        .toList();
  }
}
