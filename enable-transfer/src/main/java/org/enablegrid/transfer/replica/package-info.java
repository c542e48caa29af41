/** The values that {@code Replicas} takes and gives. */
@NullMarked
package org.enablegrid.transfer.replica;

import org.jspecify.annotations.NullMarked;
