package org.enablegrid.internal.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.model.Abilities;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitedPlanTest {
  private static final KernelLimits STOCK = kernel(6 << 20, 4 << 20, 212_992);
  private static final Map<String, KernelLimits> HOSTS =
      Map.of(
          "stock", STOCK,
          "legacy", kernel(65_536, 65_536, 4 << 20),
          "roomy", kernel(6 << 20, 4 << 20, 64 << 20));

  private static KernelLimits kernel(long autoReceive, long autoSend, long maxRequest) {
    return new KernelLimits(
        autoReceive, autoSend, maxRequest, maxRequest, "cubic", List.of("cubic"), 8);
  }

  @ParameterizedTest
  @CsvSource({
    // The paper's path: streams make up for buffers, and the reverse.
    "legacy, 1012500, 64, NONE, 39, 0",
    "legacy, 1012500, 64, BOTH, 6, 210938",
    "legacy, 1012500, 2, BOTH, 2, 632813",
    "legacy, 1012500, 16, LOCAL, 16, 1265625",
    "legacy, 1012500, 1, LOCAL, 1, 1265625",
    // Autotuning covers it, or a request would be capped below what autotuning reaches.
    "stock, 1012500, 64, BOTH, 1, 0",
    "stock, 18750000, 64, BOTH, 12, 0",
    "stock, 18750000, 1, LOCAL, 1, 0",
    // One size for both ends must suit the peer too.
    "roomy, 18750000, 64, BOTH, 12, 0",
    "roomy, 18750000, 1, LOCAL, 1, 23437500"
  })
  void receivingFromAnUnknownPeer(
      String host, long window, int max, Abilities.Buffers buffers, int streams, int buffer) {
    KernelLimits here = HOSTS.get(host);
    StreamPlan plan =
        LimitedPlan.cover(
            window, 0, here, LimitedPlan.guessPeer(here), false, Abilities.of(max, buffers));

    assertThat(List.of(plan.streams(), plan.receiveBufferBytes())).containsExactly(streams, buffer);
  }
}
