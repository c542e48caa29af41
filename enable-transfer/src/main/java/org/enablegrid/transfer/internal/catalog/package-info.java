/** The replica catalogue: all its SQL, which is the same for SQLite and PostgreSQL. */
@NullMarked
package org.enablegrid.transfer.internal.catalog;

import org.jspecify.annotations.NullMarked;
