/**
 * Moves files between the sites of a data grid. Start with {@link
 * org.enablegrid.transfer.TransferClient} and {@link org.enablegrid.transfer.TransferServer}.
 *
 * <p>The package {@code org.enablegrid} has the rules for nulls, threads and later releases.
 */
@NullMarked
package org.enablegrid.transfer;

import org.jspecify.annotations.NullMarked;
