package org.enablegrid.transfer.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelayTreeTest {
  private static final long FAST = 12_500_000;

  @Test
  void equalLinksFormAChainByDistance() {
    RelayTree tree = new RelayTree(paths(FAST, FAST, FAST, FAST));

    assertThat(parents(tree, 3)).containsExactly(0, 1, 2);
    assertThat(tree.relaysOf(3)).containsExactly(2, 1);
    assertThat(tree.bytesPerSecond(3)).isEqualTo(FAST);
  }

  @Test
  void soDoLinksOfUnknownRate() {
    RelayTree tree = new RelayTree(paths(0, 0, 0, 0));

    assertThat(parents(tree, 3)).containsExactly(0, 1, 2);
    assertThat(tree.bytesPerSecond(3)).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aSlowSiteIsALeafEvenIfOnlyTheFirstChainWasMeasured(int slow) {
    PathMap paths = paths(0, 0, 0, 0, 0);
    for (int to = 1; to <= 4; to++) {
      paths.put(
          to - 1, to, new PathMap.Link(10_000, to == slow || to - 1 == slow ? FAST / 10 : FAST));
    }

    RelayTree tree = new RelayTree(paths);

    assertThat(tree.childrenOf(slow)).isEmpty();
    assertThat(
            IntStream.rangeClosed(1, 4)
                .filter(site -> site != slow)
                .mapToLong(tree::bytesPerSecond))
        .containsOnly(FAST);
  }

  @Test
  void aBypassedSiteGoesLastAndItsParentFeedsItsChildren() {
    RelayTree tree = new RelayTree(paths(FAST, FAST, FAST, FAST, FAST));

    tree.bypass(2);

    assertThat(parents(tree, 4)).containsExactly(0, 4, 1, 3);

    tree.bypass(3);

    assertThat(tree.childrenOf(2)).as("a slow site feeds nobody again").isEmpty();
  }

  @Test
  void everySiteStaysFedFromTheSourceWhateverIsBypassed() {
    Random random = new Random(5);
    for (int round = 0; round < 200; round++) {
      RelayTree tree = new RelayTree(paths(random.longs(8, 0, FAST).toArray()));
      random.ints(5, 1, 8).forEach(tree::bypass);
      for (int site = 1; site < 8; site++) {
        assertThat(IntStream.iterate(site, tree::parentOf).limit(8)).contains(RelayTree.SOURCE);
      }
    }
  }

  /** Sites along a line, 10 ms apart, each behind a link of this rate. */
  private static PathMap paths(long... links) {
    PathMap paths = new PathMap(links.length);
    for (int from = 0; from < links.length; from++) {
      for (int to = 1; to < links.length; to++) {
        if (from != to) {
          paths.put(
              from,
              to,
              new PathMap.Link(10_000 * Math.abs(from - to), Math.min(links[from], links[to])));
        }
      }
    }
    return paths;
  }

  private static List<Integer> parents(RelayTree tree, int destinations) {
    return IntStream.rangeClosed(1, destinations).map(tree::parentOf).boxed().toList();
  }
}
