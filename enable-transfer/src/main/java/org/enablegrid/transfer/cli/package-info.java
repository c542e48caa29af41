/** The command {@code egrid}, a client of the public API. Nothing here is for other programs. */
@NullMarked
package org.enablegrid.transfer.cli;

import org.jspecify.annotations.NullMarked;
