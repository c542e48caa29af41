/** Lets the kernel send a file without copying it through the JVM. */
@NullMarked
package org.enablegrid.transfer.internal.zerocopy;

import org.jspecify.annotations.NullMarked;
