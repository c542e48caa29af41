package org.enablegrid.model;

import java.net.InetAddress;
import java.util.List;

/**
 * All that is known of one direction of one path.
 *
 * <p>Immutable. Not for implementing outside Enable.
 */
public interface NetInfo {
  /** Returns this end of the path; the wildcard address if there is no route. */
  InetAddress local();

  /** Returns the other end of the path; the wildcard address if its name does not resolve. */
  InetAddress remote();

  /** Returns which way data flows. */
  Direction direction();

  /** Returns the advice that follows from the results, however old they are. */
  Advice advice();

  /** Returns the latest result of each test, real transfers included. */
  List<Measurement> results();
}
