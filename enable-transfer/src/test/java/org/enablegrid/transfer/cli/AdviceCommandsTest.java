package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.enablegrid.EnableServer;
import org.enablegrid.ServerSettings;
import org.enablegrid.model.Direction;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.model.Observation;
import org.enablegrid.spi.AggregationPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The servers here are passive, so no monitored host is sent anything. */
class AdviceCommandsTest {
  private static final ServerSettings PASSIVE = ServerSettings.builder().passive(true).build();

  @TempDir Path directory;

  private Config read(String text) throws IOException {
    return Config.read(
        Files.writeString(directory.resolve("config"), text), Run.environment(directory));
  }

  @Test
  void managesASitesServer() throws IOException {
    try (LocalSite lab = LocalSite.start(directory)) {
      lab.server().adviceServer().reconfigure(PASSIVE);
      lab.egrid(
              "monitor",
              "add",
              "127.0.0.9",
              "--tests",
              "Ping,hops",
              "--period",
              "30m",
              "--site",
              "lab")
          .succeeds();
      lab.egrid("monitor", "add", "127.0.0.9", "--tests", "pong", "--site", "lab")
          .fails(1, "'pong'", "traceroute");

      assertThat(lab.egrid("monitor", "list", "--site", "lab", "--json").succeeds().json())
          .containsEntry("/hosts/0/host", "127.0.0.9")
          .containsEntry("/hosts/0/tests/1", "hops");
      lab.egrid("monitor", "remove", "127.0.0.9", "--site", "lab").succeeds();
      lab.egrid("monitor", "remove", "127.0.0.9", "--site", "lab").fails(1, "not monitored");
      lab.egrid("monitor", "list").fails(1, "no server is running", "--site");
    }
  }

  @Test
  void showsWhatTheCacheAndTheServerKnow() throws IOException {
    try (LocalSite lab = LocalSite.start(directory)) {
      InetAddress here = lab.server().address().getAddress();
      lab.server()
          .adviceServer()
          .reconfigure(
              ServerSettings.builder()
                  .passive(true)
                  .aggregation(AggregationPolicy.bySubnet(24, 64))
                  .build());
      lab.server()
          .adviceServer()
          .report(
              Observation.of(here, here, Direction.SEND, 0, Duration.ZERO)
                  .withRtt(Duration.ofMillis(180))
                  .withBottleneckBitsPerSecond(45_000_000));
      assertThat(lab.egrid("paths").succeeds().out()).contains("No path");

      assertThat(
              lab.egrid("advise", "lab", "--rate", "1Gbit", "--results", "--json")
                  .succeeds()
                  .json())
          .containsEntry("/window_bytes", "1012500")
          .containsEntry("/outlook", "impossible")
          .containsEntry("/results/0/test", "transfer");
      assertThat(lab.egrid("paths").succeeds().out()).contains("receive", "180 ms", "cache");
      assertThat(lab.egrid("paths", "--site", "lab", "--json").succeeds().json())
          .containsEntry("/paths/0/aggregate", "127.0.0.0/24")
          .containsKey("/paths/0/age_s");
    }
  }

  @Test
  void anOverrideAnswersWithoutTraffic() throws IOException {
    read(
        "Override = 127.0.0.0/8  RTT = 80 ms, bottleneck=1Gbit streams=5\r\noverride = ::1 buffer=0 streams=1");

    assertThat(Run.of(directory, "advise", "127.0.0.9", "--json").succeeds().json())
        .containsEntry("/source", "override")
        .containsEntry("/window_bytes", "10000000")
        .containsEntry("/streams", "5");
  }

  @Test
  void appliesAChangedFileAndSurvivesABrokenOne() throws IOException {
    try (EnableServer server =
        EnableServer.builder()
            .bind(InetAddress.getLoopbackAddress())
            .port(0)
            .settings(PASSIVE)
            .build()) {
      server.start();
      ConfigWatch watch = new ConfigWatch(directory.resolve("config"), Run.environment(directory));
      for (String text :
          List.of(
              "passive = yes\nmonitor = 127.0.0.8, 127.0.0.9 period=1h\n",
              "passive = yes\ntests = pong",
              "monitor")) {
        Files.writeString(directory.resolve("config"), text);
        watch.poll(server);
        watch.poll(server);

        assertThat(server.monitored())
            .extracting(MonitoredHost::host)
            .containsExactly("127.0.0.8", "127.0.0.9");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "override = ::1 rtt=180|needs a unit",
        "override = ::1|say what to fix",
        "override = far streams=2|not a network",
        "monitor = a/b|HOST:PORT",
        "monitor = far every=1h|tests, period",
        "period = 0|from a second",
        "aggregate = subnet 33|0 to 32",
        "aggregate = site|'pair'",
        "passive = maybe|yes or no",
        "webhook = ftp://far/|http://",
        "allow = 10/8|192.0.2.0/24",
        "max-probe-rate = 0M|passive"
      })
  void aBadValueNamesItsLineAndTheRemedy(String line, String remedy) {
    assertThatThrownBy(() -> AdviceKeys.settings(read("# advice\n" + line)))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("config:2", remedy);
  }

  @Test
  void readsRoutedPrefixes() throws IOException {
    Files.writeString(
        directory.resolve("routes"),
        "\uFEFF# ours\r\n192.0.2.0/24\r\n\r\n2001:DB8::/32  # v6\r\n192.0.2/24\r\n");

    assertThatThrownBy(() -> AdviceKeys.settings(read("routed-prefixes = routes")))
        .hasMessageContaining("routes:5");
  }

  @Test
  void theManualNamesEveryKey() throws IOException {
    assertThat(Files.readString(Path.of("../docs/commands.md")))
        .contains(AdviceKeys.ALL.stream().map(setting -> "`" + setting.key() + "`").toList());
  }
}
