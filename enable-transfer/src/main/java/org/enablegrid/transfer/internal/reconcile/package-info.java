/** Brings the catalogue and the sites together: scans, jobs, audits and reads. */
@NullMarked
package org.enablegrid.transfer.internal.reconcile;

import org.jspecify.annotations.NullMarked;
