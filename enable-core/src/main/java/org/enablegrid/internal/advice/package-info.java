/** Turns estimates into advice. Sends nothing and keeps no time. */
@NullMarked
package org.enablegrid.internal.advice;

import org.jspecify.annotations.NullMarked;
