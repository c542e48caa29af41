/** A client of GridFTP (GFD.20) and of plain FTP. Its calls block. */
@NullMarked
package org.enablegrid.transfer.internal.remote.gridftp;

import org.jspecify.annotations.NullMarked;
