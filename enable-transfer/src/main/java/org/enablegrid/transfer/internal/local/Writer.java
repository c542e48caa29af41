package org.enablegrid.transfer.internal.local;

import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.enablegrid.transfer.model.FilePath;

/**
 * The transfer on whose behalf a sink writes.
 *
 * @param id the same across the transfer's sessions
 * @param description names it to a transfer that it keeps out
 * @param connected whether it can still be heard from; asked from any thread
 * @param mayOverwrite whether it may replace what is at a path
 * @param mayResume whether it may take up what the owner with that description left at a path
 */
public record Writer(
    String id,
    String description,
    BooleanSupplier connected,
    Predicate<FilePath> mayOverwrite,
    BiPredicate<FilePath, String> mayResume) {

  /** A writer that may take up anyone's unfinished file. */
  public Writer(
      String id, String description, BooleanSupplier connected, Predicate<FilePath> mayOverwrite) {
    this(id, description, connected, mayOverwrite, (path, owner) -> true);
  }
}
