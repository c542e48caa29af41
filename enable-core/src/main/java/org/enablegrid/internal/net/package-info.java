/** Sockets and their options, the one listening port, TLS and tokens. */
@NullMarked
package org.enablegrid.internal.net;

import org.jspecify.annotations.NullMarked;
