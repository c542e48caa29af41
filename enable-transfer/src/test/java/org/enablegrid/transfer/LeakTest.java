package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.transfer.testing.TestSite.there;

import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** We are a guest in someone's JVM. */
class LeakTest {
  private static final long SLACK_BYTES = 1 << 20;

  private record Usage(long threads, long descriptors, long directBytes) {
    static Usage now() throws IOException {
      long threads =
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().startsWith("enable"))
              .count();
      long directBytes =
          ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).get(0).getMemoryUsed();
      return new Usage(
          threads,
          Trees.names(Path.of("/proc/self/fd")).size(),
          directBytes + Math.max(0, io.netty.util.internal.PlatformDependent.usedDirectMemory()));
    }
  }

  @Test
  void threadsDescriptorsAndDirectMemoryReturnAfterAThousandTransfers(@TempDir Path directory)
      throws Exception {
    transferMany(directory.resolve("first"), 5);
    Usage before = Usage.now();

    transferMany(directory.resolve("second"), 1000);

    await()
        .untilAsserted(
            () -> {
              System.gc();
              Usage after = Usage.now();
              assertThat(after.threads).isZero();
              assertThat(after.descriptors).isLessThanOrEqualTo(before.descriptors);
              assertThat(after.directBytes).isLessThanOrEqualTo(before.directBytes + SLACK_BYTES);
            });
  }

  private static void transferMany(Path directory, int count) throws Exception {
    try (TestSite site = new TestSite(directory)) {
      Trees.write(site.root.resolve("f"), 100_000);
      Trees.write(site.local.resolve("f"), 100_000);
      TransferClient client = site.client();
      Deque<Transfer> running = new ArrayDeque<>();
      int succeeded = 0;
      for (int i = 0; i < count || !running.isEmpty(); i++) {
        if (i < count) {
          running.add(start(client, site, i));
        }
        if (running.size() > 8 || i >= count) {
          succeeded += running.remove().result().join().succeeded() ? 1 : 0;
        }
      }
      assertThat(succeeded).isBetween(count * 2 / 5, count * 4 / 5);
    }
  }

  /** Of every five, two succeed, one fails, and two are cancelled: at once, and in mid-file. */
  private static Transfer start(TransferClient client, TestSite site, int number) {
    String name = number % 5 == 2 ? "missing" : "f";
    TransferRequest request =
        number % 2 == 0
            ? TransferRequest.copy(there(name), site.here("copy" + number))
            : TransferRequest.copy(site.here(name), there("copy" + number));
    if (number % 5 == 4) {
      return client.start(
          request.withLimitBytesPerSecond(100_000).withDeadline(Duration.ofMillis(1)));
    }
    Transfer transfer = client.start(request);
    if (number % 5 == 3) {
      transfer.cancel();
    }
    return transfer;
  }
}
