/** Lets a storage remove what transfers have abandoned in it, which its listings never show. */
@NullMarked
package org.enablegrid.transfer.internal.sweep;

import org.jspecify.annotations.NullMarked;
