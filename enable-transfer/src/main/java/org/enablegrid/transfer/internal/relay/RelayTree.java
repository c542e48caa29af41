package org.enablegrid.transfer.internal.relay;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Who feeds whom. Site 0 is the source. Pure.
 *
 * <p>Sites join one by one, each time the one that can be fed fastest. Feeding uses up a site's
 * link, so equal links give a chain, in which each carries one copy; a fast link feeds several; and
 * a slow site joins last, as a leaf. With links of 100 Mbit/s, a second site under the source would
 * get 50, and under the first site 100.
 */
public final class RelayTree {
  public static final int SOURCE = 0;

  /** Rates this close are equal within a measurement's error, and the shorter path wins. */
  private static final double EQUAL_RATES = 0.75;

  /**
   * @param crowding whether the child would take its rate from others that the parent feeds
   */
  private record Offer(
      int parent, int child, double bytesPerSecond, int rttMicros, boolean crowding) {
    double worth() {
      return crowding ? bytesPerSecond / 2 : bytesPerSecond;
    }
  }

  private final PathMap paths;
  private final Set<Integer> bypassed = new HashSet<>();
  private final int[] parents;
  private final double[] rates;
  private final double[] capacities;

  public RelayTree(PathMap paths) {
    this.paths = paths;
    this.parents = new int[paths.sites()];
    this.rates = new double[paths.sites()];
    this.capacities =
        IntStream.range(0, paths.sites())
            .mapToDouble(site -> Math.max(1, paths.capacityBytesPerSecond(site)))
            .toArray();
    rates[SOURCE] = Double.MAX_VALUE;
    Set<Integer> joined = new TreeSet<>(Set.of(SOURCE));
    for (Optional<Offer> best = bestOffer(joined); best.isPresent(); best = bestOffer(joined)) {
      Offer offer = best.get();
      parents[offer.child] = offer.parent;
      rates[offer.child] = offer.bytesPerSecond;
      joined.add(offer.child);
    }
  }

  private Optional<Offer> bestOffer(Set<Integer> joined) {
    List<Offer> offers = new ArrayList<>();
    for (int child = 1; child < parents.length; child++) {
      if (!joined.contains(child)) {
        for (int parent : joined) {
          offer(parent, child, joined).ifPresent(offers::add);
        }
      }
    }
    double best = offers.stream().mapToDouble(Offer::worth).max().orElse(0);
    return offers.stream()
        .filter(offer -> offer.worth() >= EQUAL_RATES * best)
        .min(Comparator.comparingInt(Offer::rttMicros));
  }

  private Optional<Offer> offer(int parent, int child, Set<Integer> joined) {
    List<Integer> fed = childrenOf(parent).stream().filter(joined::contains).toList();
    double spare = capacities[parent] - fed.stream().mapToDouble(site -> rates[site]).sum();
    double uplink = Math.min(rates[parent], Math.max(spare, capacities[parent] / (fed.size() + 1)));
    return paths
        .get(parent, child)
        .map(
            path -> {
              double link = path.bytesPerSecond() > 0 ? path.bytesPerSecond() : capacities[child];
              return new Offer(
                  parent,
                  child,
                  Math.min(uplink, link),
                  path.rttMicros(),
                  !fed.isEmpty() && spare < link / 2);
            });
  }

  /** A site that nobody can be seen to reach is left to the source. */
  public int parentOf(int site) {
    return parents[site];
  }

  public List<Integer> childrenOf(int site) {
    return IntStream.range(1, parents.length)
        .filter(other -> parents[other] == site)
        .boxed()
        .toList();
  }

  /** The sites between the source and this one that it can fetch from, the nearest first. */
  public List<Integer> relaysOf(int site) {
    List<Integer> relays = new ArrayList<>();
    for (int above = parents[site]; above != SOURCE; above = parents[above]) {
      if (paths.get(above, site).isPresent()) {
        relays.add(above);
      }
    }
    return relays;
  }

  /** The rate to expect at a site; 0 if none has been measured, or the site was not reached. */
  public long bytesPerSecond(int site) {
    return paths.fastestBytesPerSecond() == 0 ? 0 : (long) rates[site];
  }

  /**
   * Takes a site out from among the relays. Those that it fed go to its parent, and it goes below
   * the last sound one that it can fetch from.
   */
  public void bypass(int site) {
    List<Integer> fed = childrenOf(site);
    fed.forEach(child -> parents[child] = parents[site]);
    bypassed.add(site);
    for (int next = soundOneOf(fed); next != SOURCE; next = soundOneOf(childrenOf(next))) {
      if (paths.get(next, site).isPresent()) {
        parents[site] = next;
      }
    }
  }

  /** The source if there is none. */
  private int soundOneOf(List<Integer> sites) {
    return sites.stream().filter(site -> !bypassed.contains(site)).findFirst().orElse(SOURCE);
  }
}
