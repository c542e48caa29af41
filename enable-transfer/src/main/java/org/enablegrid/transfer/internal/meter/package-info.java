/** Meters for transfers. A client loads Micrometer only once it is given a registry. */
@NullMarked
package org.enablegrid.transfer.internal.meter;

import org.jspecify.annotations.NullMarked;
