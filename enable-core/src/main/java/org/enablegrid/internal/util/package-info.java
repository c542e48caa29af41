/** Small helpers that know nothing of paths or advice. */
@NullMarked
package org.enablegrid.internal.util;

import org.jspecify.annotations.NullMarked;
