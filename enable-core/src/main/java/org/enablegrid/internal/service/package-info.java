/**
 * The server side of advice: who may ask what, where hosts come from, and who hears of anomalies.
 */
@NullMarked
package org.enablegrid.internal.service;

import org.jspecify.annotations.NullMarked;
