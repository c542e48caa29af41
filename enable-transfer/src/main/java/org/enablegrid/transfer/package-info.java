/** Moves files between the sites of a data grid: start with TransferClient and TransferServer. */
@NullMarked
package org.enablegrid.transfer;

import org.jspecify.annotations.NullMarked;
