package org.enablegrid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.model.Direction.RECEIVE;
import static org.enablegrid.model.Direction.SEND;
import static org.enablegrid.testing.Fixtures.LOCAL;
import static org.enablegrid.testing.Fixtures.LOOPBACK;
import static org.enablegrid.testing.Fixtures.transfer;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Observation;
import org.enablegrid.model.Source;
import org.enablegrid.model.Subnet;
import org.enablegrid.spi.AggregationPolicy;
import org.enablegrid.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnableTest {
  private static final InetAddress FAR = Addresses.parse("198.51.100.1");

  @TempDir Path directory;

  private Path file() {
    return directory.resolve("cache/paths.json");
  }

  private Enable open() {
    return Enable.builder().cacheFile(file()).build();
  }

  private void remember() {
    try (Enable enable = open()) {
      enable.report(transfer(LOCAL, FAR, RECEIVE, 45));
    }
  }

  @Test
  void remembersAcrossRestartsEachDirectionApart() {
    remember();
    try (Enable enable = open()) {
      Advice advice = enable.known(LOCAL, FAR, RECEIVE).orElseThrow();

      assertThat(advice.source()).isEqualTo(Source.CACHE);
      assertThat(advice.windowBytes()).hasValue(1_012_500);
      assertThat(enable.known(LOCAL, FAR, SEND).orElseThrow().windowBytes()).isEmpty();
      assertThat(enable.known(LOOPBACK, FAR, RECEIVE)).isEmpty();
    }
  }

  @Test
  void theCacheAges() {
    remember();
    try (Enable enable = Enable.builder().cacheFile(file()).maxAge(Duration.ofMillis(1)).build()) {
      await().until(() -> enable.known(LOCAL, FAR, RECEIVE).isEmpty());
      assertThat(enable.paths()).hasSize(1);
    }
  }

  @Test
  void aFasterTransferRaisesTheBottleneckButASlowerOneProvesNothing() {
    try (Enable enable = Enable.create()) {
      enable.report(transfer(LOCAL, FAR, RECEIVE, 45));
      for (long bytes : List.of(2_000_000L, 100_000_000L)) {
        IntStream.range(0, 3)
            .forEach(
                i ->
                    enable.report(
                        Observation.of(LOCAL, FAR, RECEIVE, bytes, Duration.ofSeconds(1))));

        assertThat(enable.known(LOCAL, FAR, RECEIVE).orElseThrow().bottleneckBitsPerSecond())
            .hasValue(Math.max(45_000_000, 8 * bytes));
      }
    }
  }

  @Test
  void concurrentWritersLoseNothing() throws InterruptedException {
    List<Thread> writers =
        IntStream.range(0, 8)
            .mapToObj(
                host ->
                    new Thread(
                        () -> {
                          try (Enable enable = open()) {
                            enable.report(
                                transfer(
                                    LOCAL, Addresses.parse("198.51.100." + host), RECEIVE, 45));
                          }
                        }))
            .toList();
    writers.forEach(Thread::start);
    for (Thread writer : writers) {
      writer.join();
    }

    try (Enable enable = open()) {
      assertThat(enable.paths()).hasSize(8);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "\0\0\0",
        "{\"version\":1,\"samples\":[{\"local\":",
        "[]",
        "{\"version\":1,\"samples\":[7]}"
      })
  void aDamagedCacheIsReplaced(String damage) throws IOException {
    remember();
    Files.writeString(file(), damage);
    remember();

    try (Enable enable = open()) {
      assertThat(enable.paths()).hasSize(1);
    }
  }

  @Test
  void readsACacheThatAnEditorSaved() throws IOException {
    remember();
    Files.writeString(file(), "\uFEFF" + Files.readString(file()).replace(",", ",\r\n"));

    try (Enable enable = open()) {
      assertThat(enable.paths()).hasSize(1);
    }
  }

  @Test
  void leavesANewerCacheAlone() throws IOException {
    remember();
    Files.writeString(file(), "{\"version\":2}");
    remember();

    assertThat(file()).hasContent("{\"version\":2}");
  }

  @Test
  void worksFromMemoryWhereNothingCanBeWritten() throws IOException {
    Files.createFile(directory.resolve("cache"));
    try (Enable enable = Enable.builder().cacheFile(file()).executor(Runnable::run).build()) {
      enable.report(transfer(LOCAL, FAR, RECEIVE, 45));

      assertThat(enable.known(LOCAL, FAR, RECEIVE)).isPresent();
    }
  }

  @Test
  void aggregatesAndOverridesNeedNoTraffic() {
    remember();
    AdviceOverride fixed =
        AdviceOverride.of(Subnet.parse("127.0.0.1"))
            .withRtt(Duration.ofMillis(80))
            .withBottleneckBitsPerSecond(1_000_000_000);
    try (Enable enable =
        Enable.builder()
            .cacheFile(file())
            .aggregation(AggregationPolicy.bySubnet(24, 64))
            .override(fixed)
            .build()) {
      assertThat(
              enable.known(LOCAL, Addresses.parse("198.51.100.2"), RECEIVE).orElseThrow().source())
          .isEqualTo(Source.AGGREGATE);
      assertThat(enable.getBufferSize("127.0.0.1")).isEqualTo(10_000_000);
    }
  }

  @Test
  void aSilentServerCostsOnlyTheDeadline() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, LOOPBACK);
        Enable enable = Enable.create()) {
      Advice advice =
          enable.advise(
              AdviceRequest.to("127.0.0.1:" + silent.getLocalPort())
                  .withDeadline(Duration.ofMillis(100)));

      assertThat(advice.source()).isEqualTo(Source.DEFAULT);
      assertThat(advice.reason()).contains("deadline");
      assertThat(advice.bufferBytes()).isZero();
    }
  }

  @Test
  void measuresAloneWhereNoServerRuns() throws IOException {
    try (Socket port = Fixtures.closedPort();
        Enable enable = Enable.create()) {
      NetInfo info = enable.getNetInfo("127.0.0.1:" + port.getLocalPort());

      assertThat(info.advice().source()).isEqualTo(Source.MEASURED);
      assertThat(info.advice().rtt()).isPresent();
      assertThat(info.results())
          .extracting(Measurement::test)
          .containsExactly("ping", "bottleneck");
    }
  }

  @Test
  void refusesMalformedRequestsAndUseAfterClose() {
    Enable enable = Enable.create();
    assertThatThrownBy(() -> enable.advise("-f")).hasMessageContaining("HOST:PORT");
    assertThatThrownBy(() -> enable.advise(AdviceRequest.to("127.0.0.1").withToken("x")))
        .hasMessageContaining("token");

    enable.close();
    enable.report(transfer(LOCAL, FAR, RECEIVE, 45));
    assertThatThrownBy(() -> enable.advise("127.0.0.1")).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void countsInTheCallersRegistryAndLeavesItOpen() {
    remember();
    MeterRegistry registry = new SimpleMeterRegistry();
    try (Enable enable = Enable.builder().cacheFile(file()).meterRegistry(registry).build()) {
      enable.known(LOCAL, FAR, RECEIVE);
      enable.known(LOOPBACK, FAR, RECEIVE);

      assertThat(registry.get("enable.cache.paths").gauge().value()).isEqualTo(1);
    }
    assertThat(registry.get("enable.cache.lookups").counters())
        .extracting(Counter::count)
        .containsExactly(1.0, 1.0);
    assertThat(registry.find("enable.cache.paths").gauge()).isNull();
    assertThat(registry.isClosed()).isFalse();
  }
}
