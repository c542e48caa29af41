/** Replication through relays: who feeds whom, and how a destination fetches from another. */
@NullMarked
package org.enablegrid.transfer.internal.relay;

import org.jspecify.annotations.NullMarked;
