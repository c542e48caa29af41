/**
 * Advice on network paths: how large a buffer and how many streams fill them. Start with {@link
 * org.enablegrid.Enable}.
 *
 * <p>These rules hold in every package of Enable, except that nothing in an {@code internal} or
 * {@code cli} package is promised.
 *
 * <ul>
 *   <li>Nothing is null unless it is marked {@code Nullable}.
 *   <li>An argument that can never work throws {@link java.lang.IllegalArgumentException}.
 *   <li>Values and results may be shared between threads. Builders may not.
 *   <li>Any enum may gain constants, in any place: give a {@code switch} a default, and store no
 *       ordinal.
 *   <li>An interface that is "not for implementing" may gain methods, and so may those nested in
 *       it. The others gain only default methods.
 *   <li>A record keeps its components, and a {@code MAX_} constant may only rise.
 *   <li>Text for people, such as a message, a reason or {@code toString}, may be reworded.
 * </ul>
 */
@NullMarked
package org.enablegrid;

import org.jspecify.annotations.NullMarked;
