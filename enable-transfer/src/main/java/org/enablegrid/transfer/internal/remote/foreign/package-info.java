/** What the adapters for other people's servers share. */
@NullMarked
package org.enablegrid.transfer.internal.remote.foreign;

import org.jspecify.annotations.NullMarked;
