package org.enablegrid.transfer.internal.local;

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
 */
public record Writer(
    String id, String description, BooleanSupplier connected, Predicate<FilePath> mayOverwrite) {}
