/** Remembers measurements and turns them into estimates, per path and per aggregate. */
@NullMarked
package org.enablegrid.internal.history;

import org.jspecify.annotations.NullMarked;
