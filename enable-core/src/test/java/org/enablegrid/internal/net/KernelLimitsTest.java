package org.enablegrid.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelLimitsTest {
  private static final KernelLimits BBR =
      new KernelLimits(1, 2, 300, 400, "bbr", List.of("reno", "cubic", "bbr"), 2);

  @Test
  void whatIsHiddenIsMeasuredOrTakesTheDefault(@TempDir Path sysctl) throws Exception {
    Files.createDirectory(sysctl.resolve("ipv4"));
    Files.writeString(sysctl.resolve("ipv4/tcp_rmem"), "4096\t131072\t33554432\n");
    KernelLimits limits = KernelLimits.read(sysctl + "/");

    assertThat(limits.autoReceiveBytes()).isEqualTo(33_554_432);
    assertThat(limits.autoSendBytes()).isEqualTo(4 << 20);
    assertThat(limits.allowedCongestion()).containsExactly("cubic");
    assertThat(limits.maxSendRequestBytes())
        .isEqualTo(KernelLimits.ofThisHost().maxSendRequestBytes());
  }

  @Test
  void anOperatorCanOnlyNarrow() {
    assertThat(BBR.restrictedTo(0, List.of())).isEqualTo(BBR);
    assertThat(BBR.restrictedTo(350, List.of("htcp", "cubic")))
        .isEqualTo(new KernelLimits(1, 2, 300, 350, "cubic", List.of("cubic"), 2));
    assertThat(BBR.restrictedTo(0, List.of("htcp")).allowedCongestion()).containsExactly("bbr");
  }

  @Test
  void onePermittedCongestionControlIsEnough() {
    assertThat(BBR.objectionTo(List.of())).isEmpty();
    assertThat(BBR.objectionTo(List.of("htcp", "cubic"))).isEmpty();
    assertThat(BBR.objectionTo(List.of("htcp", "vegas")).orElseThrow())
        .contains("htcp or vegas; choose from reno, cubic, bbr");
  }

  @Test
  void withoutScalingNoBufferWidensAWindow(@TempDir Path sysctl) throws Exception {
    Files.createDirectory(sysctl.resolve("ipv4"));
    Files.writeString(sysctl.resolve("ipv4/tcp_window_scaling"), "0\n");

    WindowPlan plan =
        WindowPlan.cover(625_000, KernelLimits.read(sysctl + "/"), KernelLimits.ofThisHost());

    assertThat(plan.streams()).isEqualTo(12);
  }
}
