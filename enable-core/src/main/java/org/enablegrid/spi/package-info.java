/** The two ways to extend the advice service: new tests, and new ways to group hosts. */
@NullMarked
package org.enablegrid.spi;

import org.jspecify.annotations.NullMarked;
