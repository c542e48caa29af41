package org.enablegrid.transfer.internal.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.enablegrid.model.Direction.RECEIVE;
import static org.enablegrid.transfer.internal.diagnosis.Chart.LINK;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.model.Diagnosis;
import org.enablegrid.transfer.model.Finding;
import org.enablegrid.transfer.model.Tuning.Limit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JudgeTest {
  private static final Flow.Waits ON_WINDOW = new Flow.Waits(0.99, 0, 0, 40_704, 40_544);

  private static Arguments row(String name, Limit limit, String findings, Consumer<Chart> spoil) {
    return Arguments.of(name, limit, findings, spoil);
  }

  static Stream<Arguments> windows() {
    return Stream.of(
        row("healthy", Limit.LINK, "", chart -> {}),
        row("small receive buffer", Limit.RECEIVE_WINDOW, "BUFFER_CAP LOCAL", JudgeTest::legacy),
        row(
            "small send buffer",
            Limit.SEND_BUFFER,
            "BUFFER_CAP REMOTE",
            chart -> {
              chart.remote.tcp = Optional.of(Chart.buffers(6 << 20, 65_536));
              chart.receive.untuned.waiting(1_500_000, new Flow.Waits(0, 0.99, 1, 1 << 20, 80_000));
            }),
        row(
            "the other buffer is next",
            Limit.RECEIVE_WINDOW,
            "BUFFER_CAP LOCAL, BUFFER_CAP REMOTE",
            chart -> {
              legacy(chart);
              chart.remote.tcp = Optional.of(Chart.buffers(6 << 20, 65_536));
            }),
        row(
            "small buffers that suffice",
            Limit.LINK,
            "",
            chart -> {
              chart.local.tcp = Optional.of(Chart.buffers(65_536, 65_536));
              chart.receive.allAt(500_000);
              chart.send.allAt(500_000);
            }),
        row(
            "autotuning still ramps",
            Limit.LINK,
            "",
            chart -> {
              chart.receive.untuned.waiting(LINK / 3, new Flow.Waits(0.7, 0, 0, 300_000, 300_000));
              chart.receive.untuned.rising = true;
            }),
        row(
            "no scaling",
            Limit.RECEIVE_WINDOW,
            "WINDOW_SCALING_OFF REMOTE",
            chart -> {
              chart.scaling = false;
              chart.receive.controller = Limit.CPU;
              chart.receive.advised.waiting(1_300_000, ON_WINDOW);
              chart.remote.tcp = Chart.options(true, true, false);
              chart.receive.untuned.waiting(1_300_000, new Flow.Waits(0.99, 0, 0, 65_535, 65_160));
            }));
  }

  static Stream<Arguments> handshakes() {
    return Stream.of(
        row("no SACK", Limit.LOSS, "SACK_OFF LOCAL", JudgeTest::withoutSack),
        row(
            "no timestamps at either",
            Limit.LINK,
            "TIMESTAMPS_OFF LOCAL, TIMESTAMPS_OFF REMOTE",
            chart -> {
              chart.timestamps = false;
              chart.local.tcp = Chart.options(true, false, true);
              chart.remote.tcp = chart.local.tcp;
            }),
        row(
            "a firewall strips them",
            Limit.LINK,
            "TIMESTAMPS_OFF PATH",
            chart -> chart.timestamps = false),
        row(
            "a host that cannot say",
            Limit.LINK,
            "TIMESTAMPS_OFF REMOTE",
            chart -> {
              chart.timestamps = false;
              chart.remote.tcp = Optional.empty();
            }),
        row(
            "a small interface",
            Limit.LINK,
            "SMALL_MSS REMOTE",
            chart -> {
              chart.mssBytes = 524;
              chart.remote.link = new HostFacts.Link("eth1", 576);
            }),
        row(
            "a small route",
            Limit.LINK,
            "SMALL_MSS LOCAL",
            chart -> {
              chart.mssBytes = 524;
              chart.local.advertisedMssBytes = 524;
            }),
        row("a clamp on the way", Limit.LINK, "SMALL_MSS PATH", chart -> chart.mssBytes = 524),
        row("an ordinary tunnel", Limit.LINK, "", chart -> chart.mssBytes = 1368));
  }

  static Stream<Arguments> paths() {
    return Stream.of(
        row("random loss", Limit.LOSS, "LOSS PATH", JudgeTest::lossy),
        row(
            "loss too rare for the paced trial",
            Limit.LOSS,
            "LOSS PATH",
            chart -> {
              chart.receive.untuned.losing(LINK / 2, 1);
              chart.receive.pacedWithLosses(0);
            }),
        row("a short queue", Limit.LOSS, "SHALLOW_QUEUE PATH", JudgeTest::shallow),
        row(
            "delayed acknowledgements are no queue",
            Limit.LOSS,
            "SHALLOW_QUEUE PATH",
            chart -> {
              shallow(chart);
              chart.receive.untuned.delay = new Flow.Delay(50_000, 35_000, 2800);
            }),
        row(
            "a narrow way back",
            Limit.LINK,
            "ASYMMETRIC_PATH PATH",
            chart -> chart.send.allAt(LINK / 5)),
        row("a slightly narrower one", Limit.LINK, "", chart -> chart.send.allAt(LINK * 2 / 3)),
        row(
            "a late clock",
            Limit.LINK,
            "CLOCK_SKEW REMOTE",
            chart -> chart.clocks = new Judge.Clocks(-5_000_000, 25_000)),
        row(
            "skew within the error",
            Limit.LINK,
            "",
            chart -> chart.clocks = new Judge.Clocks(1_200_000, 300_000)));
  }

  static Stream<Arguments> hosts() {
    return Stream.of(
        row("slow writes", Limit.DISK, "SLOW_DISK LOCAL", chart -> slowDisk(chart, LINK / 6)),
        row(
            "slow reads",
            Limit.DISK,
            "SLOW_DISK REMOTE",
            chart -> {
              chart.remote.disk = new DiskSpeed(LINK * 9, LINK / 6, "");
              chart.receive.throughDisks = LINK / 6;
            }),
        row(
            "a window slower than the disk",
            Limit.RECEIVE_WINDOW,
            "BUFFER_CAP LOCAL, SLOW_DISK LOCAL",
            chart -> {
              legacy(chart);
              slowDisk(chart, LINK / 2);
            }),
        row(
            "one unlucky gauge",
            Limit.LINK,
            "",
            chart -> chart.local.disk = new DiskSpeed(1000, 1000, "")),
        row("one unlucky trial", Limit.LINK, "", chart -> chart.receive.throughDisks = LINK / 6),
        row("a moment's stall", Limit.LINK, "", chart -> chart.receive.controller = Limit.CPU),
        row(
            "a site's max-rate",
            Limit.RATE_LIMIT,
            "",
            chart -> {
              chart.remote.maxBytesPerSecond = LINK;
              lagging(chart, new Flow.Waits(0, 0, 0.9, 3_000_000, 100_000));
            }),
        row(
            "a max-rate above the link's",
            Limit.LINK,
            "",
            chart -> chart.remote.maxBytesPerSecond = 2 * LINK),
        row("a slow reader", Limit.CPU, "CPU_BOUND LOCAL", chart -> lagging(chart, ON_WINDOW)),
        row(
            "a slow writer",
            Limit.CPU,
            "CPU_BOUND REMOTE",
            chart -> lagging(chart, new Flow.Waits(0, 0, 0.9, 3_000_000, 100_000))));
  }

  private static void legacy(Chart chart) {
    chart.local.tcp = Optional.of(Chart.buffers(65_536, 4 << 20));
    chart.receive.untuned.waiting(811_000, ON_WINDOW);
  }

  private static void lossy(Chart chart) {
    chart.receive.untuned.losing(800_000, 3);
    chart.receive.pacedWithLosses(5);
  }

  private static void shallow(Chart chart) {
    chart.receive.untuned.losing(LINK / 6, 0);
    chart.receive.advised.losing(LINK, 3);
    chart.receive.pacedWithLosses(0);
  }

  private static void withoutSack(Chart chart) {
    chart.sack = false;
    chart.local.tcp = Chart.options(false, true, true);
    chart.receive.allAt(LINK / 4);
    chart.receive.untuned.peak = LINK;
  }

  private static void slowDisk(Chart chart, long bytesPerSecond) {
    chart.local.disk = new DiskSpeed(bytesPerSecond, LINK * 9, "");
    chart.receive.throughDisks = bytesPerSecond;
  }

  private static void lagging(Chart chart, Flow.Waits waits) {
    chart.receive.untuned.waiting(LINK, waits);
    chart.receive.advised.waiting(LINK, waits);
    chart.receive.controller = Limit.CPU;
  }

  private static Chart chart(Consumer<Chart> spoil) {
    Chart chart = new Chart();
    spoil.accept(chart);
    return chart;
  }

  private static String findings(Diagnosis diagnosis) {
    return diagnosis.findings().stream()
        .map(finding -> finding.code() + " " + finding.host())
        .collect(Collectors.joining(", "));
  }

  private static String command(Diagnosis diagnosis) {
    Finding.Command command = diagnosis.findings().get(0).command().orElseThrow();
    return command.host() + ": " + command.line();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"windows", "handshakes", "paths", "hosts"})
  void namesTheLimitAndTheHost(String name, Limit limit, String findings, Consumer<Chart> spoil) {
    Diagnosis diagnosis = chart(spoil).judge();

    assertThat(diagnosis.verdict(RECEIVE).untuned().limit()).contains(limit);
    assertThat(findings(diagnosis)).isEqualTo(findings);
  }

  @Test
  void aFixKeepsTheOtherSizesAndPromisesThePathsRate() {
    Diagnosis diagnosis = chart(JudgeTest::legacy).judge();

    assertThat(command(diagnosis))
        .isEqualTo("LOCAL: sysctl -w net.ipv4.tcp_rmem='4096 65536 4194304'");
    assertThat(diagnosis.verdict(RECEIVE).expectedBitsPerSecond()).hasValue(8 * LINK);
    assertThat(diagnosis.verdict(RECEIVE).mayExceedExpectation()).isFalse();
    assertThat(diagnosis.verdict(Direction.SEND).expectedBitsPerSecond()).isEmpty();
  }

  @Test
  void whereNoTrialKeptTheLinkFullThePeakIsALowerBound() {
    Diagnosis.Verdict verdict = chart(JudgeTest::withoutSack).judge().verdict(RECEIVE);

    assertThat(verdict.expectedBitsPerSecond()).hasValue(8 * LINK);
    assertThat(verdict.mayExceedExpectation()).isTrue();
  }

  @Test
  void lossIsEasedAtTheSenderUnlessThatRunsBbrAlready() {
    Chart chart = chart(JudgeTest::lossy);
    assertThat(command(chart.judge())).startsWith("REMOTE: ").endsWith("control=bbr");

    chart.congestion = "bbr";
    assertThat(chart.judge().findings().get(0).command()).isEmpty();
  }

  @Test
  void aPeersTextNeverEntersACommand() {
    Chart chart = new Chart();
    chart.mssBytes = 524;
    chart.remote.link = new HostFacts.Link("a; echo b", 576);

    assertThat(command(chart.judge())).isEqualTo("REMOTE: ip link set dev INTERFACE mtu 1500");
  }

  @Test
  void withoutTcpInfoThereAreRatesButNoGuesses() {
    Chart chart = chart(JudgeTest::legacy);
    chart.mssBytes = 0;
    chart.sack = false;
    Diagnosis diagnosis = chart.judge();

    assertThat(diagnosis.verdict(RECEIVE).untuned().limit()).isEmpty();
    assertThat(diagnosis.verdict(RECEIVE).untuned().rate().medianBitsPerSecond())
        .isEqualTo(8 * 811_000);
    assertThat(diagnosis.findings()).isEmpty();
  }

  @Test
  void mostRunsDecide() {
    Chart healthy = new Chart();
    Judge.Run bad = chart(JudgeTest::lossy).run();

    Diagnosis once = Judge.of(List.of(bad, healthy.run(), healthy.run()), healthy.clocks);
    Diagnosis twice = Judge.of(List.of(healthy.run(), bad, bad), healthy.clocks);

    assertThat(findings(once)).isEmpty();
    assertThat(once.verdict(RECEIVE).untuned().limit()).contains(Limit.LINK);
    assertThat(findings(twice)).isEqualTo("LOSS PATH");
    assertThat(twice.verdict(RECEIVE).untuned().limit()).contains(Limit.LOSS);
  }

  @ParameterizedTest
  @CsvSource({
    "100, 800, 0, 800, 800",
    "110 90 100, 800, 80, 601, 999",
    "100 300, 1600, 1131, 0, 11765",
    "90 90 90 90 90 90 110 110 110 110 110 110, 800, 84, 747, 853"
  })
  void ratesSpreadByStudentsT(String bytes, long median, long deviation, long low, long high) {
    assertThat(Spread.of(Stream.of(bytes.split(" ", -1)).mapToLong(Long::parseLong)))
        .isEqualTo(new Spread(median, deviation, low, high));
  }

  @ParameterizedTest
  @CsvSource({
    "50, 12000000, LINK, 96000000, ''",
    "100, 25000000, LINK, 200000000, BUFFER_CAP LOCAL",
    "100, 125000000, RECEIVE_WINDOW, 251658240, 'BUFFER_CAP LOCAL, BUFFER_CAP LOCAL'"
  })
  void aHostAloneIsJudgedByItsWindows(
      int rttMillis, long bytesPerSecond, Limit limit, long bits, String findings) {
    Diagnosis diagnosis =
        new HostCheck(Duration.ofMillis(rttMillis), bytesPerSecond).of(Chart.STOCK, List.of());

    assertThat(diagnosis.verdict(RECEIVE).untuned().limit()).contains(limit);
    assertThat(diagnosis.verdict(RECEIVE).untuned().rate().medianBitsPerSecond()).isEqualTo(bits);
    assertThat(findings(diagnosis)).isEqualTo(findings);
  }
}
