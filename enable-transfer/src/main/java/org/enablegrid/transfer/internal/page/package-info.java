/** Self-contained HTML pages with charts. */
@NullMarked
package org.enablegrid.transfer.internal.page;

import org.jspecify.annotations.NullMarked;
