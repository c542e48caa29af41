/** What a server's transfers do, for its log, its meters and its dashboard. */
@NullMarked
package org.enablegrid.transfer.internal.activity;

import org.jspecify.annotations.NullMarked;
