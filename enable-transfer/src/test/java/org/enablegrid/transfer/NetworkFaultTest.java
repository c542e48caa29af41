package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.transfer.testing.FaultyProxy.crosses;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.testing.FaultyProxy;
import org.enablegrid.transfer.testing.FaultyProxy.Fate;
import org.enablegrid.transfer.testing.Recorder;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Connections that are damaged, cut or stalled, and servers that go away. */
class NetworkFaultTest extends SiteTest {
  private static final int FILE_BYTES = 12_000_000;

  private void copiesWithoutRetryThrough(
      FaultyProxy.Script script, Way way, TransferRequest request) throws IOException {
    Recorder heard = new Recorder();
    try (FaultyProxy proxy = new FaultyProxy(site.port(), script)) {
      site.client(proxy.port(), site.token()).start(request, heard).result().join().orThrow();

      assertThat(proxy.faults()).isPositive();
    }
    assertThat(Trees.describe(way.to(site).resolve("tree")))
        .isEqualTo(Trees.describe(way.from(site).resolve("tree")));
    assertThat(heard.retryDelays).isEmpty();
    heard.assertProgressOnlyRoseToItsTotal();
  }

  @ParameterizedTest
  @CsvSource({"UP,true", "UP,false", "DOWN,true", "DOWN,false"})
  void flippedBitsAreSentAgain(Way way, boolean encrypted) throws IOException {
    Trees.write(way.from(site).resolve("tree/f"), FILE_BYTES);

    copiesWithoutRetryThrough(
        (connection, offset, length) ->
            crosses(1_500_000, offset, length) ? Fate.FLIP_A_BIT : Fate.PASS,
        way,
        way.copy(site, "tree", "").withEncryption(encrypted).withStreams(2));
  }

  @ParameterizedTest
  @EnumSource(names = {"UP", "DOWN"})
  void aSessionOutlivesItsControlConnections(Way way) throws IOException {
    for (int i = 0; i < 600; i++) {
      Trees.write(way.from(site).resolve("tree/" + "n".repeat(200) + i), 3);
    }

    copiesWithoutRetryThrough(
        (connection, offset, length) -> crosses(100_000, offset, length) ? Fate.CUT : Fate.PASS,
        way,
        way.copy(site, "tree", ""));
  }

  @Test
  void aStalledStreamsBlocksMoveToOthers() throws IOException {
    Trees.write(Way.DOWN.from(site).resolve("tree/f"), FILE_BYTES);

    copiesWithoutRetryThrough(
        (connection, offset, length) -> connection == 1 && offset > 10_000 ? Fate.STALL : Fate.PASS,
        Way.DOWN,
        Way.DOWN.copy(site, "tree", "").withStreams(2).withLimitBytesPerSecond(30_000_000));
  }

  @ParameterizedTest
  @EnumSource(names = {"UP", "DOWN"})
  void aRestartedServerIsWaitedForAndNothingCountsTwice(Way way) throws IOException {
    Path tree = way.from(site).resolve("tree");
    for (int i = 0; i < 40; i++) {
      Trees.write(tree.resolve("d" + i % 4 + "/f" + i), i == 20 ? FILE_BYTES : 1000);
    }
    Recorder heard = new Recorder();
    Transfer transfer =
        client.start(way.copy(site, "tree", "").withLimitBytesPerSecond(12_000_000), heard);
    await()
        .pollInterval(Duration.ofMillis(10))
        .until(() -> transfer.progress().bytesDone() > 2_000_000);

    site.stop();
    await().until(() -> heard.retryDelays.size() >= 2);
    site.start();

    Progress totals = transfer.result().join().orThrow().totals();
    assertThat(Trees.describe(way.to(site).resolve("tree"))).isEqualTo(Trees.describe(tree));
    assertThat(totals.filesFound())
        .isEqualTo(40)
        .isEqualTo(totals.filesCopied() + totals.filesSkipped());
    assertThat(totals.bytesMoved() + totals.bytesResumed())
        .isLessThanOrEqualTo(FILE_BYTES + 39_000);
    heard.assertProgressOnlyRoseToItsTotal();
  }

  @Test
  void aSiteThatNeverAnsweredIsRetriedOnlyIfAsked() {
    site.stop();
    TransferRequest request = Way.DOWN.copy(site, "f", "");
    Recorder unasked = new Recorder();
    Recorder asked = new Recorder();

    TransferException failure = failureOf(client.start(request, unasked).result().join());
    client.start(request.withRetryFor(Duration.ofMillis(500)), asked).result().join();

    assertThat(failure.code()).isEqualTo(TransferException.Code.UNREACHABLE);
    assertThat(failure)
        .hasMessageStartingWith(
            "cannot reach site (127.0.0.1:" + site.port() + "): connection refused; check");
    assertThat(unasked.retryDelays).isEmpty();
    assertThat(asked.retryDelays).isNotEmpty();
  }
}
