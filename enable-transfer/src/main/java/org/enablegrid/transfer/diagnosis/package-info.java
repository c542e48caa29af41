/** Says why a transfer is slow, and shows it. */
@NullMarked
package org.enablegrid.transfer.diagnosis;

import org.jspecify.annotations.NullMarked;
