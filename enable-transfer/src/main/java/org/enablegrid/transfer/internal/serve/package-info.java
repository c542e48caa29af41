/** The server's side of sessions. */
@NullMarked
package org.enablegrid.transfer.internal.serve;

import org.jspecify.annotations.NullMarked;
