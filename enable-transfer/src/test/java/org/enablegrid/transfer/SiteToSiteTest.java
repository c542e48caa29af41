package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.FaultyProxy;
import org.enablegrid.transfer.testing.Recorder;
import org.enablegrid.transfer.testing.TestGrid;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies that one site runs with another, on a client's order. */
class SiteToSiteTest {
  private static final int SLOW_FILE_BYTES = 3_000_000;
  private static final long SLOW_RATE = 2_000_000;

  private TestGrid grid;

  @BeforeEach
  void startSites(@TempDir Path directory) throws IOException {
    grid = new TestGrid(directory, "a", "b");
    Trees.write(grid.path("a:run/large"), SLOW_FILE_BYTES);
    Trees.write(grid.path("a:run/sub/small"), 100);
    Files.createSymbolicLink(grid.path("a:run/link"), Path.of("large"));
  }

  @AfterEach
  void stopSites() throws Exception {
    grid.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "b"})
  void whicheverSiteMayConnectMovesTheData(String mayNotDial) throws IOException {
    grid.restrict(mayNotDial, "", false);
    Recorder heard = new Recorder();

    TransferResult result =
        grid.client().start(copy("a:run", "b:in"), heard).result().join().orThrow();

    assertCopied("b:in/run");
    assertThat(result.totals().bytesMoved()).isEqualTo(SLOW_FILE_BYTES + 100);
    assertThat(heard.files)
        .extracting(FileResult::destination)
        .contains(Location.parse("b:in/run/sub/small"));
    heard.assertProgressOnlyRoseToItsTotal();
  }

  @Test
  void theDataNeverPassesTheClient() throws IOException {
    try (FaultyProxy toB =
        new FaultyProxy(
            grid.site("b").port(), (connection, offset, length) -> FaultyProxy.Fate.PASS)) {
      grid.reach("b", toB.port(), grid.site("b").token());

      grid.run(copy("a:run", "b:")).orThrow();

      assertCopied("b:run");
      assertThat(toB.forwardedBytes()).isLessThan(50_000);
    }
  }

  @Test
  void ifNeitherMayConnectItSaysSoAndCanGoThroughTheClient() throws IOException {
    grid.restrict("a", "", false);
    grid.restrict("b", "", false);

    assertThat(grid.run(copy("a:run", "b:")).error().orElseThrow())
        .hasMessageContainingAll(
            "b cannot connect to a",
            "nor a to b",
            "may not have the server connect",
            "--via-client");

    grid.run(copy("a:run", "b:").withViaClient(true)).orThrow();
    assertCopied("b:run");
  }

  @ParameterizedTest
  @CsvSource({"a, a", "a, b", "b, a", "b, b"})
  void neitherSiteDoesMoreThanTheUsersTokenAllows(String restricted, String dialler)
      throws IOException {
    grid.restrict(dialler.equals("a") ? "b" : "a", "", false);
    grid.restrict(restricted, "elsewhere", restricted.equals(dialler));

    TransferResult result = grid.run(copy("a:run", "b:in/"));

    assertThatThrownBy(result::orThrow).hasMessageContaining("the token of guest may not");
    assertThat(grid.path("b:in")).doesNotExist();
  }

  @Test
  void aCopyWithinOneSiteNeedsNoRightToConnectAndNeverEntersItself() throws IOException {
    grid.restrict("a", "", false);

    grid.run(copy("a:run", "a:backup")).orThrow();

    assertCopied("a:backup/run");
    assertThatThrownBy(() -> grid.run(copy("a:run", "a:run/sub")))
        .hasMessageContaining("into itself");
  }

  @Test
  void aCancelledCopyStopsAtTheSiteAndResumes() throws Exception {
    Transfer transfer = startSlowly(grid.client());

    transfer.cancel();

    assertThat(transfer.result().join().error().orElseThrow().code())
        .isEqualTo(TransferException.Code.CANCELLED);
    assertThat(grid.path("b:run/large")).doesNotExist();
    assertThat(grid.run(copy("a:run", "b:")).orThrow().totals().bytesResumed()).isPositive();
    assertCopied("b:run");
  }

  @Test
  void theCopyOutlivesItsClientWhichCanComeBackButNotTwice() throws Exception {
    try (FaultyProxy toB =
        new FaultyProxy(
            grid.site("b").port(), (connection, offset, length) -> FaultyProxy.Fate.PASS)) {
      grid.reach("b", toB.port(), grid.site("b").token());
      Transfer first = startSlowly(grid.client());
      grid.reach("b", grid.site("b").port(), grid.site("b").token());
      assertThat(grid.run(slowCopy()).error().orElseThrow().code())
          .isEqualTo(TransferException.Code.BUSY);
      toB.close();
      assertThat(first.result().join().error()).isPresent();
    }

    Progress totals = grid.run(slowCopy()).orThrow().totals();

    assertThat(totals.bytesMoved())
        .as("the first run's, so it was never restarted")
        .isEqualTo(SLOW_FILE_BYTES + 100);
    assertCopied("b:run");
  }

  @Test
  void aCancelThatTheSiteMissesSaysSoAndANarrowerTokenCannotTakeTheCopyOver() throws Exception {
    Recorder heard = new Recorder();
    Transfer transfer;
    try (FaultyProxy toB =
        new FaultyProxy(
            grid.site("b").port(), (connection, offset, length) -> FaultyProxy.Fate.PASS)) {
      grid.reach("b", toB.port(), grid.site("b").mint(guest("")));
      transfer = grid.client().start(copy("a:run", "b:").withLimitBytesPerSecond(100_000), heard);
      TestGrid.await(() -> transfer.progress().bytesDone() > 0);
    }
    TestGrid.await(() -> !heard.retryDelays.isEmpty());

    transfer.cancel();

    assertThat(transfer.result().join().error().orElseThrow()).hasMessageContaining("may go on");
    grid.reach("b", grid.site("b").port(), grid.site("b").mint(guest("elsewhere")));
    assertThat(grid.run(copy("a:run", "b:")).error().map(TransferException::code))
        .contains(TransferException.Code.BUSY);
  }

  private static Grant guest(String path) {
    return new Grant(
        "id", "guest", List.of(new Grant.Scope(path, EnumSet.allOf(Grant.Verb.class))), null, true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "b"})
  void sourcesThatWereCopiedBeforeAreRemovedUnderEitherSitesGrant(String mayNotDial)
      throws IOException {
    grid.run(copy("a:run", "b:")).orThrow();
    grid.restrict(mayNotDial, "", false);

    grid.run(copy("a:run/large", "b:run/").withRemoveSource(true)).orThrow();
    grid.run(copy("a:run/link", "b:run/link").withRemoveSource(true)).orThrow();
    grid.run(copy("a:run", "b:").withRemoveSource(true)).orThrow();

    assertThat(Trees.paths(grid.path("a:run"))).containsExactly("sub");
    assertThat(Trees.paths(grid.path("b:run")))
        .containsExactly("large", "link", "sub", "sub/small");
  }

  @Test
  void aSyncTakesItsSelectionAlongAndDeletes() throws IOException {
    Trees.write(grid.path("b:mirror/stale"), 1);

    TransferResult result =
        grid.run(
                TransferRequest.sync(Location.parse("a:run"), Location.parse("b:mirror"))
                    .withSelection(Selection.ALL.withExcludes(List.of("l*")))
                    .withDeletion(TransferRequest.Deletion.FORCED))
            .orThrow();

    assertThat(Trees.describe(grid.path("b:mirror"))).containsOnlyKeys("", "sub", "sub/small");
    assertThat(result.totals().filesDeleted()).isEqualTo(1);
  }

  @Test
  void theCopyResumesWhenTheSiteThatRunsItRestarts() throws Exception {
    Transfer transfer = grid.client().start(copy("a:run", "b:").withLimitBytesPerSecond(SLOW_RATE));
    TestGrid.await(() -> transfer.progress().bytesDone() > 100_000);

    grid.site("b").stop();
    grid.site("b").start();

    transfer.result().join().orThrow();
    assertCopied("b:run");
  }

  private Transfer startSlowly(TransferClient client) throws InterruptedException {
    Transfer transfer = client.start(slowCopy());
    TestGrid.await(() -> transfer.progress().bytesDone() > 100_000);
    return transfer;
  }

  private static TransferRequest slowCopy() {
    return copy("a:run", "b:")
        .withLimitBytesPerSecond(SLOW_RATE * 2 / 3)
        .withRetryFor(Duration.ZERO);
  }

  private static TransferRequest copy(String from, String to) {
    return TransferRequest.copy(Location.parse(from), Location.parse(to));
  }

  private void assertCopied(String copy) throws IOException {
    assertThat(Trees.describe(grid.path(copy))).isEqualTo(Trees.describe(grid.path("a:run")));
  }
}
