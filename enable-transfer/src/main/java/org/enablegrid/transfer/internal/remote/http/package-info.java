/** HTTP and WebDAV servers as an end of a transfer. */
@NullMarked
package org.enablegrid.transfer.internal.remote.http;

import org.jspecify.annotations.NullMarked;
