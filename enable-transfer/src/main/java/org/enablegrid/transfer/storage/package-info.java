/** Where files live: the interface that a site's storage implements, and the local file system. */
@NullMarked
package org.enablegrid.transfer.storage;

import org.jspecify.annotations.NullMarked;
