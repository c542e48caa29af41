package org.enablegrid.transfer.internal.endpoint;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/**
 * Where files come from. Calls and events all happen on the transfer's {@link Loop}; no event fires
 * within the call that caused it, or after its handle is closed or has failed. A source that fails
 * as {@code UNREACHABLE} tries again at the next call.
 */
public interface Source {
  /** Lists each root in turn, a directory before what it holds. Nothing comes until requested. */
  Listing list(List<FilePath> roots, int depth, Listing.Events events);

  /** Whether its listings so far may have left out the names that begin with a dot. */
  default boolean hidesDotNames() {
    return false;
  }

  CompletableFuture<Optional<FileInfo>> stat(FilePath path);

  /** Opens this very version of a file. Any other fails as {@code SOURCE_CHANGED}. */
  SourceFile read(FileInfo file, SourceFile.Events events);
}
