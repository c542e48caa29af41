package org.enablegrid.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WindowPlanTest {
  private static final int MIB = 1 << 20;
  private static final KernelLimits LEGACY = host(65_536, 65_536, 4 * MIB);
  private static final KernelLimits STOCK = host(6 * MIB, 4 * MIB, 212_992);

  @Test
  void setsBuffersWhereAutotuningFallsShort() {
    assertThat(WindowPlan.cover(10_000_000, LEGACY, LEGACY))
        .isEqualTo(new WindowPlan(3, 4_166_667, 4_166_667));
    assertThat(WindowPlan.cover(1_000_000, STOCK, LEGACY))
        .isEqualTo(new WindowPlan(1, 0, 1_250_000));
  }

  @Test
  void neverSetsABufferThatIsSmallerThanAnUntouchedOne() {
    assertThat(WindowPlan.cover(10_000_000, STOCK, STOCK)).isEqualTo(new WindowPlan(6, 0, 0));
    assertThat(WindowPlan.bestSendRequestBytes(STOCK)).isZero();
    assertThat(WindowPlan.bestReceiveRequestBytes(LEGACY)).isEqualTo(4 * MIB);
  }

  @Test
  void coversAnyWindowWithinWhatIsGranted() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      KernelLimits sender =
          host(1L << random.nextInt(40), 1L << random.nextInt(40), 1L << random.nextInt(40));
      KernelLimits receiver =
          host(1L << random.nextInt(40), 1L << random.nextInt(40), 1L << random.nextInt(40));
      long windowBytes = random.nextLong(1L << random.nextInt(63));
      WindowPlan plan = WindowPlan.cover(windowBytes, sender, receiver);

      assertThat(plan.streams()).isBetween(1, 64);
      assertThat((long) plan.sendBufferBytes()).isBetween(0L, sender.maxSendRequestBytes());
      assertThat((long) plan.receiveBufferBytes()).isBetween(0L, receiver.maxReceiveRequestBytes());
      long sendBytes =
          plan.sendBufferBytes() > 0 ? plan.sendBufferBytes() : sender.autoSendBytes() / 2;
      long receiveBytes =
          plan.receiveBufferBytes() > 0
              ? plan.receiveBufferBytes()
              : receiver.autoReceiveBytes() / 2;
      if (plan.streams() < 64) {
        assertThat(plan.streams() * Math.max(1, Math.min(sendBytes, receiveBytes)))
            .isGreaterThanOrEqualTo(windowBytes);
      }
    }
  }

  private static KernelLimits host(
      long autoReceiveBytes, long autoSendBytes, long maxRequestBytes) {
    return new KernelLimits(
        autoReceiveBytes,
        autoSendBytes,
        maxRequestBytes,
        maxRequestBytes,
        "cubic",
        List.of("cubic"),
        2);
  }
}
