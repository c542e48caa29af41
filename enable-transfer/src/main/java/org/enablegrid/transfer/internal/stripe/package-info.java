/** Writes one file through several pairs of hosts, each of which carries some of its ranges. */
@NullMarked
package org.enablegrid.transfer.internal.stripe;

import org.jspecify.annotations.NullMarked;
