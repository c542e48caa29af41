/** How busy this host is. */
@NullMarked
package org.enablegrid.transfer.internal.load;

import org.jspecify.annotations.NullMarked;
