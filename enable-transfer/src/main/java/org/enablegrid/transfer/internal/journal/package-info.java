/** The record, beside a staged file, of what it holds and who writes it. */
@NullMarked
package org.enablegrid.transfer.internal.journal;

import org.jspecify.annotations.NullMarked;
