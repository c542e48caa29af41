/**
 * Decides which path is tested when, and runs the tests within the limits on concurrency and
 * traffic.
 */
@NullMarked
package org.enablegrid.internal.schedule;

import org.jspecify.annotations.NullMarked;
