package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Observation;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.ReplicationPlan;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.FaultyProxy;
import org.enablegrid.transfer.testing.TestGrid;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One source to several sites, which feed one another. */
class ReplicationTest {
  private static final int FILE_BYTES = 6_000_000;
  private static final List<String> DESTINATIONS = List.of("b:in", "c:other/place", "d:");

  private TestGrid grid;

  @BeforeEach
  void startSites(@TempDir Path directory) throws IOException {
    grid = new TestGrid(directory, "a", "b", "c", "d");
    Trees.write(grid.path("a:run/large"), FILE_BYTES);
    Trees.write(grid.path("a:run/sub/small"), 100);
    Trees.write(grid.path("a:run/empty"), 0);
    Files.createSymbolicLink(grid.path("a:run/link"), Path.of("large"));
    // Equal, known rates give a chain, and spare each test the measurements.
    InetAddress loopback = InetAddress.getLoopbackAddress();
    for (String name : List.of("b", "c", "d")) {
      grid.site(name)
          .advice()
          .report(
              Observation.of(
                      loopback, loopback, Direction.RECEIVE, FILE_BYTES, Duration.ofSeconds(1))
                  .withRtt(Duration.ofMillis(1))
                  .withBottleneckBitsPerSecond(1_000_000_000));
    }
  }

  @AfterEach
  void stopSites() throws Exception {
    grid.close();
  }

  @Test
  void everySiteGetsTheTreeAndTheSourceSendsItOnce() throws IOException {
    try (FaultyProxy source =
        new FaultyProxy(
            grid.site("a").port(), (connection, offset, length) -> FaultyProxy.Fate.PASS)) {
      grid.reach("a", source.port(), grid.site("a").token());

      TransferResult result = grid.run(replicate(Location.parse("a:run"))).orThrow();

      assertReplicated(DESTINATIONS);
      assertThat(result.totals().filesCopied()).isEqualTo(12);
      assertThat(result.bypassed()).isEmpty();
      assertThat(source.forwardedBytes()).isLessThan(FILE_BYTES * 2);
    }
  }

  @Test
  void theSourceMayBeThisHost() throws IOException {
    grid.run(replicate(Location.of(grid.path("a:run")))).orThrow();

    assertReplicated(DESTINATIONS);
  }

  @Test
  void aRelayThatDiesHoldsBackNoOtherAndTheRerunSendsOnlyWhatIsMissing() throws Exception {
    TransferRequest request = replicate(Location.parse("a:run")).withRetryFor(Duration.ZERO);
    Transfer transfer = grid.client().start(request.withLimitBytesPerSecond(4_000_000));
    File partAtRelay = grid.path("c:other/place/run/.large.egrid-part").toFile();
    TestGrid.await(() -> partAtRelay.length() > FILE_BYTES / 3);

    grid.site("c").stop();
    TransferResult result = transfer.result().join();

    assertReplicated(List.of("b:in", "d:"));
    assertThat(result.error()).isEmpty();
    assertThat(result.failures())
        .extracting(failure -> failure.destination().toString())
        .containsExactly("c:other/place");

    grid.site("c").start();
    assertThat(grid.run(request).orThrow().totals().bytesMoved())
        .isBetween(1L, FILE_BYTES - 500_000L);
    assertReplicated(DESTINATIONS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSiteThatIsOutOfReachIsBypassedAtItsFirstRetry(boolean fromThisHost) throws IOException {
    grid.site("c").stop();
    Location source = fromThisHost ? Location.of(grid.path("a:run")) : Location.parse("a:run");

    TransferResult result = grid.run(replicate(source).withRetryFor(Duration.ofMillis(100)));

    assertReplicated(List.of("b:in", "d:"));
    assertThat(result.bypassed())
        .isEqualTo(Map.of(Location.parse("c:other/place/"), "it is out of reach"));
  }

  @Test
  void aRelaysWrongCopyIsNeverPassedOn() throws IOException {
    grid.run(TransferRequest.copy(Location.parse("a:run"), Location.parse("b:in"))).orThrow();
    Path damaged = grid.path("b:in/run/large");
    Files.write(damaged, new byte[] {1, 2, 3}, StandardOpenOption.WRITE);
    Files.setLastModifiedTime(damaged, Files.getLastModifiedTime(grid.path("a:run/large")));
    // A site that cannot connect to others is fed by the source, and so b feeds d.
    grid.restrict("b", "", false);
    try (FaultyProxy relay =
        new FaultyProxy(
            grid.site("b").port(), (connection, offset, length) -> FaultyProxy.Fate.PASS)) {
      grid.reach(
          "b",
          relay.port(),
          grid.site("b")
              .mint(new Grant("id", "guest", Grant.everything("").scopes(), null, false)));

      grid.run(
              TransferRequest.replicate(
                  Location.parse("a:run"), List.of(Location.parse("b:in"), Location.parse("d:"))))
          .orThrow();

      assertReplicated(List.of("d:"));
    }
  }

  @Test
  void aFileThatFailsAtOneSiteNamesThatSiteAndReachesTheOthers() throws IOException {
    Trees.make(grid.path("c:other/place"), "run/sub/small/");

    TransferResult result = grid.run(replicate(Location.parse("a:run")));

    assertReplicated(List.of("b:in", "d:"));
    assertThat(result.failures().get(0).failure().orElseThrow()).hasMessageStartingWith("c: ");
    assertThat(result.bypassed()).isEmpty();
  }

  @Test
  void aPlanNamesEachSitesFeederAndBytesAndMovesNothing() throws IOException {
    grid.run(TransferRequest.copy(Location.parse("a:run"), Location.parse("b:in"))).orThrow();

    ReplicationPlan plan = grid.client().plan(replicate(Location.parse("a:run")));

    assertThat(plan.hops())
        .extracting(ReplicationPlan.Hop::bytes)
        .containsExactlyInAnyOrder(0L, FILE_BYTES + 100L, FILE_BYTES + 100L);
    assertThat(plan.hops().get(0).relay()).isEmpty();
    assertThat(plan.predictedTime()).isPresent();
    assertThat(grid.path("d:run")).doesNotExist();
  }

  @Test
  void destinationsAreDistinctSites() {
    Location source = Location.parse("a:run");
    assertThatThrownBy(
            () ->
                TransferRequest.replicate(
                    source, List.of(Location.parse("b:x"), Location.parse("b:y"))))
        .hasMessageContaining("b is named twice");
    assertThatThrownBy(() -> TransferRequest.replicate(source, List.of(Location.parse("/tmp"))))
        .hasMessageContaining("not at a site");
  }

  private static TransferRequest replicate(Location source) {
    return TransferRequest.replicate(source, DESTINATIONS.stream().map(Location::parse).toList());
  }

  private void assertReplicated(List<String> destinations) throws IOException {
    for (String destination : destinations) {
      assertThat(Trees.describe(grid.path(destination).resolve("run")))
          .as(destination)
          .isEqualTo(Trees.describe(grid.path("a:run")));
    }
  }
}
