/** Advice on network paths: how large a buffer and how many streams fill them. */
@NullMarked
package org.enablegrid;

import org.jspecify.annotations.NullMarked;
