/** The server's files over HTTP and WebDAV (RFC 9110, 4918 and 3230), as WLCG uses them. */
@NullMarked
package org.enablegrid.transfer.internal.dav;

import org.jspecify.annotations.NullMarked;
