/** Files that a caller reads or writes itself: ranges, channels, and streams of unknown length. */
@NullMarked
package org.enablegrid.transfer.internal.stream;

import org.jspecify.annotations.NullMarked;
