package org.enablegrid.transfer.replica;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.transfer.model.Location;

/**
 * What one site holds of a file, or of a tree, in one state. Not for implementing outside Enable.
 */
public interface Replica {
  /** The site name in {@code grid:path}, which stands for the catalogue. */
  String GRID = "grid";

  /** What is known of its bytes. */
  enum State {
    /** It had the catalogue's checksum when last read. */
    VERIFIED,
    /** It has the catalogue's size and time, and is yet to be read. */
    UNVERIFIED,
    /** It was verified, and has changed although its time has not. It will be repaired. */
    DAMAGED,
    /** It may be another version, and stays until an operator picks one. */
    CONFLICT,
    /** An operator has picked another version, which will replace it. */
    OUTDATED,
    MISSING,
    /** Its site is paused, or out of reach. */
    UNKNOWN
  }

  Location location();

  State state();

  long files();

  /** From here; empty if the site was not reached. */
  Optional<Duration> rtt();

  /** The bottleneck from there to here, if it is known. */
  OptionalLong bytesPerSecond();
}
