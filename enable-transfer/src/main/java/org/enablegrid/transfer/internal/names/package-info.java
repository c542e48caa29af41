/** File names as bytes. */
@NullMarked
package org.enablegrid.transfer.internal.names;

import org.jspecify.annotations.NullMarked;
