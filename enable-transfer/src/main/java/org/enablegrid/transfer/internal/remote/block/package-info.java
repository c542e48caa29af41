/** The endpoint for a site that runs Enable, and the tuning of a session from either end. */
@NullMarked
package org.enablegrid.transfer.internal.remote.block;

import org.jspecify.annotations.NullMarked;
