/** The immutable values that questions and answers about network paths are made of. */
@NullMarked
package org.enablegrid.model;

import org.jspecify.annotations.NullMarked;
