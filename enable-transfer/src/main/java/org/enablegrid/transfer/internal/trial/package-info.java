/** One host's part in the trials of a diagnosis: noise, disks and settings. */
@NullMarked
package org.enablegrid.transfer.internal.trial;

import org.jspecify.annotations.NullMarked;
