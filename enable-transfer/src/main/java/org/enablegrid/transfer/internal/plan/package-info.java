/** Turns a request into endpoints and a coordinator. */
@NullMarked
package org.enablegrid.transfer.internal.plan;

import org.jspecify.annotations.NullMarked;
