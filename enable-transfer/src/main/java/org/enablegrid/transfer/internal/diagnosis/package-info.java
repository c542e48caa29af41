/** Names limits and faults from measurements. Pure: no socket, no clock. */
@NullMarked
package org.enablegrid.transfer.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
