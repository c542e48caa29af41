/** Follows other programs' TCP connections. */
@NullMarked
package org.enablegrid.transfer.internal.watch;

import org.jspecify.annotations.NullMarked;
