package org.enablegrid.internal.history;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.enablegrid.model.Direction;

/**
 * Paths that share a bottleneck.
 *
 * <p>A member that measures differently stands apart at once. That may also mean that the shared
 * link changed: if three members in a row agree on a new rate, or none is left with the old one, it
 * becomes the aggregate's, and those that stood apart with that rate belong again.
 */
final class Aggregate {
  /** Two measurements of one link, each within 15%, differ by less than this factor. */
  private static final double SAME_LINK_FACTOR = 1.35;

  private static final int WITNESSES = 3;

  /** Aggregates never span local addresses or directions. */
  record Key(InetAddress local, Direction direction, String name) {}

  final Key key;
  final Set<PathRecord> members = new HashSet<>();
  private final int capacity;
  private final List<Double> dissent = new ArrayList<>();
  private Series bottleneck;

  Aggregate(Key key, int capacity) {
    this.key = key;
    this.capacity = capacity;
    bottleneck = new Series(capacity, 0);
  }

  Series bottleneck() {
    return bottleneck;
  }

  /** Returns whether a member has just left, so that another should be measured soon. */
  boolean isInDoubt() {
    return !dissent.isEmpty() || bottleneck.isInDoubt();
  }

  boolean speaksFor(PathRecord member) {
    return !member.apart && !bottleneck.isEmpty();
  }

  /** Takes in the bottleneck that a member has just measured. */
  void hear(PathRecord member, long millis) {
    double rate = member.latestBottleneck;
    if (bottleneck.isEmpty() || agree(rate, bottleneck.estimate())) {
      member.apart = false;
      dissent.clear();
      bottleneck.add(rate, Math.max(millis, bottleneck.latestMillis()));
      return;
    }
    if (!member.apart) {
      member.apart = true;
      dissent.removeIf(earlier -> !agree(earlier, rate));
      dissent.add(rate);
    }
    boolean deserted = members.stream().allMatch(other -> other.apart);
    if (deserted || dissent.size() >= WITNESSES) {
      dissent.clear();
      bottleneck = new Series(capacity, 0);
      bottleneck.add(rate, millis);
      members.forEach(other -> other.apart &= !agree(other.latestBottleneck, rate));
    }
  }

  private static boolean agree(double a, double b) {
    return Math.max(a, b) <= SAME_LINK_FACTOR * Math.min(a, b);
  }
}
