/** The built-in tests of a path. None needs root. */
@NullMarked
package org.enablegrid.internal.probe;

import org.jspecify.annotations.NullMarked;
