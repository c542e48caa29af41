package org.enablegrid.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.enablegrid.testing.Fixtures.path;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.PathTable;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.spi.AggregationPolicy;
import org.enablegrid.testing.FakeProbe;
import org.enablegrid.testing.Fixtures;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final long HOUR = 3_600_000;
  private static final PathKey HOST = path("198.51.100.1");

  private final FakeProbe ping = new FakeProbe("ping", 50, 0);
  private final FakeProbe bottleneck = new FakeProbe("bottleneck", 0, 45);
  private final FakeProbe traceroute = new FakeProbe("traceroute", 0, 0);
  private final FakeProbe iperf3 = new FakeProbe("iperf3", 0, 0);
  private final PathTable table = new PathTable(AggregationPolicy.perPair(), 10, 1000);
  private final Schedule schedule =
      new Schedule(table, List.of(ping, traceroute, bottleneck, iperf3), rules(false, 10_000_000));
  private long now = Fixtures.NOW;

  private static Schedule.Rules rules(boolean passive, long maxBitsPerSecond) {
    return new Schedule.Rules(
        List.of("ping", "bottleneck"),
        Duration.ofHours(4),
        Duration.ofDays(14),
        passive,
        maxBitsPerSecond,
        List.of());
  }

  private List<Schedule.Job> startAll() {
    return Stream.generate(() -> schedule.start(true, now)).takeWhile(Objects::nonNull).toList();
  }

  private void finish(Schedule.Job job, long bytes) {
    FakeProbe probe = (FakeProbe) job.probe();
    probe.tested.add(job.path().remote());
    table.add(
        Sample.at(
            now,
            job.path(),
            Fixtures.figures(probe.name(), probe.rttMillis, probe.megabits).build(),
            null));
    schedule.finish(job, bytes, 0, now);
  }

  /** Lets time pass, and returns how many bandwidth tests ran. Each costs a megabyte. */
  private int pass(long millis) {
    int before = bottleneck.tested.size();
    for (long end = now + millis; now < end; now += 10_000) {
      for (Schedule.Job job = schedule.start(true, now);
          job != null;
          job = schedule.start(true, now)) {
        finish(job, job.probe().loadsPath() ? 1_000_000 : 0);
      }
    }
    return bottleneck.tested.size() - before;
  }

  private void pin(int hosts, String... tests) {
    IntStream.rangeClosed(1, hosts)
        .mapToObj(host -> "198.51.100." + host)
        .forEach(
            host ->
                schedule.pin(path(host), MonitoredHost.of(host).withTests(List.of(tests)), now));
  }

  @Test
  void runsTenPingsAtOnceButOneBandwidthTestOfAnyKind() {
    pin(30, "ping", "bottleneck", "iperf3");
    List<Schedule.Job> pings = startAll();
    assertThat(pings).hasSize(10).allMatch(job -> job.probe() == ping);

    pings.forEach(job -> finish(job, 0));
    List<Schedule.Job> loads = startAll().stream().filter(job -> job.probe() != ping).toList();
    assertThat(loads).hasSize(1);
    assertThat(schedule.takeSlot()).as("a peer's test").isFalse();
    finish(loads.get(0), 0);
    assertThat(startAll()).hasSize(1);
  }

  @Test
  void startsNoBandwidthTestWhileAPeerRunsOne() {
    pin(1);
    assertThat(schedule.takeSlot()).isTrue();
    assertThat(pass(HOUR)).isZero();

    schedule.releaseSlot(0, now);
    assertThat(pass(60_000)).isEqualTo(1);
  }

  @Test
  void keepsToTheCapOnTraffic() {
    schedule.setRules(rules(false, 16_000), now);
    pin(200);

    assertThat(pass(10 * HOUR)).as("megabytes").isBetween(70, 74);
  }

  @Test
  void sendsNothingWhenPassive() {
    schedule.setRules(rules(true, 10_000_000), now);
    pin(1);
    pass(10 * HOUR);

    assertThat(ping.tested).isEmpty();
  }

  @Test
  void honoursAHostsOwnTestsAndPeriod() {
    schedule.pin(
        HOST,
        MonitoredHost.of("far:7272")
            .withTests(List.of("traceroute"))
            .withPeriod(Duration.ofMinutes(10)),
        now);
    Schedule.Job first = schedule.start(true, now);
    finish(first, 0);
    pass(HOUR);

    assertThat(first.port()).hasValue(7272);
    assertThat(traceroute.tested).hasSizeBetween(7, 8);
    assertThat(ping.tested).isEmpty();
  }

  @Test
  void testsLessWhereAPathIsSteadyOrLittleUsedOrMeasuredByTransfers() {
    pin(1);
    assertThat(pass(4 * HOUR)).as("while new").isEqualTo(3);
    assertThat(pass(24 * HOUR)).as("steady").isBetween(6, 8);

    int busy = 0;
    int measured = 0;
    for (int hour = 0; hour < 24; hour++) {
      schedule.noteTransfer(HOST, 10_000_000_000L, now);
      busy += pass(HOUR);
    }
    for (int hour = 0; hour < 24; hour++) {
      table.add(Sample.at(now, HOST, Fixtures.figures(Measurement.TRANSFER, 50, 45).build(), null));
      measured += pass(HOUR);
    }
    assertThat(busy).isBetween(11, 15);
    assertThat(measured).isZero();
  }

  @Test
  void followsUpAnOddValueWithinMinutes() {
    pin(1);
    pass(24 * HOUR);
    bottleneck.megabits = 100;
    while (pass(10_000) == 0) {
      assertThat(table.estimate(HOST).bottleneck().value()).isEqualTo(45e6);
    }

    assertThat(pass(180_000)).isEqualTo(2);
    assertThat(table.estimate(HOST).bottleneck().value()).isEqualTo(100e6);
  }

  @Test
  void aWaitingCallerGoesFirst() {
    pin(30);
    PathKey caller = path("203.0.113.1");
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    schedule.notice(caller, 0, now);
    schedule.expedite(caller, false, answered, now);

    for (FakeProbe expected : List.of(ping, bottleneck)) {
      assertThat(answered).isNotDone();
      Schedule.Job job = schedule.start(true, now);
      assertThat(job)
          .extracting(Schedule.Job::path, Schedule.Job::probe, Schedule.Job::port)
          .containsExactly(caller, expected, OptionalInt.empty());
      finish(job, 0);
    }
    assertThat(answered).isCompletedWithValue(true);
  }

  @Test
  void idleHostsAgeOutButTheOperatorsStay() {
    pin(1);
    schedule.notice(path("203.0.113.1"), 0, now);
    pass(13 * 24 * HOUR);
    assertThat(schedule.hosts()).hasSize(2);

    pass(2 * 24 * HOUR);
    assertThat(schedule.hosts()).containsExactly(MonitoredHost.of("198.51.100.1"));
  }

  @Test
  void aTransferAloneBringsNoTest() {
    schedule.noteTransfer(HOST, 1L << 40, now);

    assertThat(startAll()).isEmpty();
  }
}
