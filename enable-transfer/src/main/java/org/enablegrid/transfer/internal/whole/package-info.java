/** Lets a storage move a small file in one call, with fewer system calls than its steps take. */
@NullMarked
package org.enablegrid.transfer.internal.whole;

import org.jspecify.annotations.NullMarked;
