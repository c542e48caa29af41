/** The coordinator of one transfer. It does no I/O, and runs on one loop. */
@NullMarked
package org.enablegrid.transfer.internal.engine;

import org.jspecify.annotations.NullMarked;
