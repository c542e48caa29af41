/** Meters for advice. Micrometer is loaded only once a registry is given. */
@NullMarked
package org.enablegrid.internal.meter;

import org.jspecify.annotations.NullMarked;
