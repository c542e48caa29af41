/** What a trace shows: flows, verdicts, life-lines, the report and exports. */
@NullMarked
package org.enablegrid.transfer.internal.analysis;

import org.jspecify.annotations.NullMarked;
