/**
 * What the engine moves data between: sources, sinks, and the blocks that pass from one to the
 * other.
 */
@NullMarked
package org.enablegrid.transfer.internal.endpoint;

import org.jspecify.annotations.NullMarked;
