/**
 * The block protocol: frames, and the session that carries them over connections that come and go.
 */
@NullMarked
package org.enablegrid.transfer.internal.wire;

import org.jspecify.annotations.NullMarked;
