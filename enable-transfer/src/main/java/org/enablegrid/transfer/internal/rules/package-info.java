/** What rules ask of each file, and what a look at a replica means. Pure: no I/O and no clock. */
@NullMarked
package org.enablegrid.transfer.internal.rules;

import org.jspecify.annotations.NullMarked;
