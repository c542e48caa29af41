package org.enablegrid.transfer.internal.relay;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What is known of the paths among a replication's sites. Site 0 is the source. Pure. */
public final class PathMap {
  /**
   * The path from one site to another.
   *
   * @param bytesPerSecond 0 if unknown
   */
  public record Link(int rttMicros, long bytesPerSecond) {}

  private final @Nullable Link[][] paths;

  public PathMap(int sites) {
    this.paths = new Link[sites][sites];
  }

  public int sites() {
    return paths.length;
  }

  public void put(int from, int to, Link path) {
    paths[from][to] = path;
  }

  /** Empty if {@code to} cannot fetch from there. */
  public Optional<Link> get(int from, int to) {
    return Optional.ofNullable(paths[from][to]);
  }

  /** The rate of the fastest path known; 0 if none is. */
  long fastestBytesPerSecond() {
    long fastest = 0;
    for (int site = 0; site < sites(); site++) {
      fastest = Math.max(fastest, fastestOf(site));
    }
    return fastest;
  }

  /**
   * What a site's own link is taken to carry: the rate of its fastest path. A single slow path to a
   * site that is no faster elsewhere says nothing against this one, which then counts as fast.
   */
  long capacityBytesPerSecond(int site) {
    List<Integer> measured =
        IntStream.range(0, sites()).filter(other -> between(site, other) > 0).boxed().toList();
    boolean unproven =
        measured.isEmpty()
            || (measured.size() == 1 && fastestOf(measured.get(0)) < 2 * fastestOf(site));
    return unproven ? fastestBytesPerSecond() : fastestOf(site);
  }

  private long fastestOf(int site) {
    return IntStream.range(0, sites()).mapToLong(other -> between(site, other)).max().orElse(0);
  }

  private long between(int one, int other) {
    return Math.max(
        get(one, other).map(Link::bytesPerSecond).orElse(0L),
        get(other, one).map(Link::bytesPerSecond).orElse(0L));
  }
}
