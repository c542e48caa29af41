/** The events of a trace, how they are sampled, and their file. See docs/traces.md. */
@NullMarked
package org.enablegrid.transfer.internal.trace;

import org.jspecify.annotations.NullMarked;
