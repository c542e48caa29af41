/** The values, events and failures of a transfer. */
@NullMarked
package org.enablegrid.transfer.model;

import org.jspecify.annotations.NullMarked;
