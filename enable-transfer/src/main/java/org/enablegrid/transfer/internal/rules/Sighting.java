package org.enablegrid.transfer.internal.rules;

import org.jspecify.annotations.Nullable;

/**
 * One look at a name at a site.
 *
 * @param stamp null if nothing has the name; taken after the checksum, so that it shows any write
 * @param sha256 null if the file was not read
 * @param unreadable whether the disk failed to read it
 */
public record Sighting(@Nullable Stamp stamp, @Nullable String sha256, boolean unreadable) {
  public static final Sighting ABSENT = new Sighting(null, null, false);

  public static Sighting of(Stamp stamp, @Nullable String sha256) {
    return new Sighting(stamp, sha256, false);
  }
}
