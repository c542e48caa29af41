/** Measures a path over a TCP connection, by timing short trains of packets or one brief stream. */
@NullMarked
package org.enablegrid.internal.train;

import org.jspecify.annotations.NullMarked;
