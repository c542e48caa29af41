/** Endpoints made of others: the hosts of a site, and replicas. */
@NullMarked
package org.enablegrid.transfer.internal.composite;

import org.jspecify.annotations.NullMarked;
