/** The endpoint for a Storage in this process, in a client or behind a server. */
@NullMarked
package org.enablegrid.transfer.internal.local;

import org.jspecify.annotations.NullMarked;
