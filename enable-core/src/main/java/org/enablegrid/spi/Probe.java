package org.enablegrid.spi;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;

/**
 * A test of a network path. A server finds implementations with {@link ServiceLoader}, and runs
 * those that its settings name. One instance serves all paths, from several threads at once.
 */
public interface Probe {
  /**
   * The path to test. Valid only during the call that it is passed to. Not for implementing outside
   * Enable.
   */
  interface Target {
    /** Returns the address to send from. */
    InetAddress local();

    /** Returns the host to test. */
    InetAddress remote();

    /** Returns the direction to test, as seen from this host. */
    Direction direction();

    /** Returns the TCP port that may be dialled. A host that merely called us has none. */
    OptionalInt port();

    /** Returns the round-trip time, if earlier tests found it. */
    Optional<Duration> rtt();

    /** Returns how much traffic the cap on probes has left. */
    long allowanceBytes();

    /** Counts traffic that the test caused against that cap. */
    void spend(long bytes);
  }

  /** Returns the name by which settings choose this test. */
  String name();

  /** Returns whether it loads the path. Only one such test runs at a time, of whatever kind. */
  default boolean loadsPath() {
    return true;
  }

  /** Returns how many paths it may test at once. */
  default int maxConcurrent() {
    return 1;
  }

  /** Returns whether it is safe to start now. If not, it is asked again a little later. */
  default boolean canRun(Target target) {
    return true;
  }

  /**
   * Runs the test, blocking until it ends. What cannot be known is left out, with a note.
   *
   * @throws IOException if the test failed; the message is recorded as its note
   * @throws InterruptedException if the server is closing
   */
  Measurement run(Target target) throws IOException, InterruptedException;
}
