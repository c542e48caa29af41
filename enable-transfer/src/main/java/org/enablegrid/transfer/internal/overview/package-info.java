/** What a server shows of a replica catalogue, which it only reads. */
@NullMarked
package org.enablegrid.transfer.internal.overview;

import org.jspecify.annotations.NullMarked;
