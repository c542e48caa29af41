/** Hosts reached by the user's own {@code ssh}: a one-off Enable server there, or else SFTP. */
@NullMarked
package org.enablegrid.transfer.internal.remote.ssh;

import org.jspecify.annotations.NullMarked;
