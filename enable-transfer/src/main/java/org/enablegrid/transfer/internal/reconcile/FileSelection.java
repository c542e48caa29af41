package org.enablegrid.transfer.internal.reconcile;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TransferRequest;

/** Narrows a request whose source is a file or directory to some of the catalogue's files there. */
final class FileSelection {
  private FileSelection() {}

  /** Each file is held to its checksum, at the source before it is sent and in its copy after. */
  static TransferRequest of(TransferRequest request, Collection<FileRecord> files) {
    FilePath top = request.sources().get(0).sitePath();
    Map<FilePath, String> checksums = new HashMap<>();
    for (FileRecord file : files) {
      Optional.ofNullable(file.sha256()).ifPresent(hex -> checksums.put(nameOf(file, top), hex));
    }
    Selection selection = request.selection().withChecksums(checksums);
    if (files.stream().anyMatch(file -> file.path().equals(top))) {
      return request.withRecursive(false).withSelection(selection);
    }
    return request.withSelection(
        selection.withPaths(files.stream().map(file -> nameOf(file, top)).toList()));
  }

  /** As {@link FileResult#path} gives it. */
  static FilePath nameOf(FileRecord file, FilePath top) {
    byte[] path = file.path().toBytes();
    return file.path().equals(top)
        ? top.name()
        : FilePath.of(Arrays.copyOfRange(path, top.toBytes().length, path.length));
  }
}
