package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.transfer.testing.TestSite.there;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientMetersTest {
  private final MeterRegistry registry = new SimpleMeterRegistry();

  private double count(String name, String... tags) {
    return registry.get(name).tag("side", "client").tags(tags).counter().count();
  }

  private long ended(String side, String outcome) {
    return registry
        .find("enable.transfers")
        .tags("side", side, "outcome", outcome)
        .timers()
        .stream()
        .mapToLong(timer -> timer.count())
        .sum();
  }

  @Test
  void aClientAndAServerCountInOneRegistryWithoutUsersText(@TempDir Path directory)
      throws Exception {
    try (TestSite site = new TestSite(directory, server -> server.meterRegistry(registry));
        TransferClient client =
            TransferClient.builder()
                .site(Site.of("site", "127.0.0.1:" + site.port(), site.token()))
                .meterRegistry(registry)
                .build()) {
      Trees.write(site.local.resolve("secret/a"), 300_000);
      Trees.write(site.local.resolve("secret/b"), 5);
      client.start(TransferRequest.copy(site.here("secret"), there(""))).result().join().orThrow();
      client.download(there("secret/a"), OutputStream.nullOutputStream()).result().join().orThrow();
      client.upload(new ByteArrayInputStream(new byte[7]), there("c")).result().join().orThrow();
      client.start(TransferRequest.copy(there("none"), site.here("x"))).result().join();
      await()
          .pollDelay(Duration.ZERO)
          .until(
              () ->
                  ended("client", "ok") == 3
                      && ended("server", "ok") == 3
                      && ended("client", "not_found") == 1);
    }

    assertThat(count("enable.moved", "protocol", "block", "direction", "send")).isEqualTo(300_012);
    assertThat(count("enable.moved", "direction", "receive")).isEqualTo(300_000);
    assertThat(count("enable.files", "result", "copied")).isEqualTo(4);
    assertThat(registry.get("enable.transfers.running").longTaskTimers())
        .allMatch(timer -> timer.activeTasks() == 0);
    assertThat(
            registry.getMeters().stream()
                .map(Meter::getId)
                .flatMap(id -> id.getTags().stream())
                .map(Tag::getValue))
        .allMatch(word -> word.matches("[a-z_]+"))
        .doesNotContain("site", "secret");
    assertThat(registry.isClosed()).isFalse();
  }
}
