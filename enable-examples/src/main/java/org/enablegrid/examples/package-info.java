/** Short programs that use the public API. A test runs each. */
@NullMarked
package org.enablegrid.examples;

import org.jspecify.annotations.NullMarked;
