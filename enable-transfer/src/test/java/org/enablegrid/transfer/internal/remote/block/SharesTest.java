package org.enablegrid.transfer.internal.remote.block;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharesTest {
  @Test
  void aClientsTransfersShareTheirPathButNotOtherPaths() {
    Shares shares = Shares.ofClient();
    List.of("cern", "cern", "anl").forEach(shares::join);

    assertThat(List.of(shares.streams("cern"), shares.streams("anl"))).containsExactly(32, 64);

    shares.leave("cern");
    assertThat(shares.streams("cern")).isEqualTo(64);
  }

  @Test
  void moreSessionsGainAServersClientNoStreams() {
    Shares shares = Shares.ofServer();
    List.of("greedy", "greedy", "greedy", "greedy", "modest").forEach(shares::join);

    assertThat(4 * shares.streams("greedy")).isEqualTo(shares.streams("modest"));
  }

  @Test
  void aCrowdGetsAStreamAndSomeMemoryEach() {
    Shares shares = Shares.ofServer();
    IntStream.range(0, 1000).forEach(shares::join);

    assertThat(shares.streams(7)).isOne();
    assertThat(shares.memoryBytes(7)).isBetween(512L << 10, 2L << 20);
  }

  @Test
  void oneClientsManySessionsTakeNoMemoryFromAnother() {
    Shares shares = Shares.ofServer();
    List.of("greedy", "modest").forEach(shares::join);
    long before = shares.memoryBytes("modest");
    IntStream.range(0, 1000).forEach(session -> shares.join("greedy"));
    assertThat(shares.memoryBytes("modest")).isEqualTo(before);
    assertThat(shares.memoryBytes("greedy")).isLessThan(before);
  }
}
