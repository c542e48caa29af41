/** A server's /health, /metrics and /dashboard. */
@NullMarked
package org.enablegrid.transfer.internal.monitor;

import org.jspecify.annotations.NullMarked;
