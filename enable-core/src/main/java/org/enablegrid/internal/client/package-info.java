/** The client side of advice: what to try, in which order, when the cache does not know a path. */
@NullMarked
package org.enablegrid.internal.client;

import org.jspecify.annotations.NullMarked;
