/** Chooses streams, congestion control and pacing from samples. Pure: no socket, no clock. */
@NullMarked
package org.enablegrid.transfer.internal.tuning;

import org.jspecify.annotations.NullMarked;
