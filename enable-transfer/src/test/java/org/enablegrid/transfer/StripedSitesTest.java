package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.testing.Recorder;
import org.enablegrid.transfer.testing.StripedSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copies from M hosts to N. A limit on the rate leaves each pair time to join. */
class StripedSitesTest {
  private static final int FILE_BYTES = 8_000_001;
  private static final long LIMIT_BYTES_PER_SECOND = 4_000_000;

  @TempDir Path directory;
  private final Recorder recorder = new Recorder();
  private StripedSite from;
  private StripedSite to;
  private TransferClient client;

  @BeforeEach
  void prepare() throws IOException {
    from = new StripedSite(directory.resolve("a"));
    to = new StripedSite(directory.resolve("b"));
    Trees.write(from.root.resolve("f"), FILE_BYTES);
  }

  @AfterEach
  void stop() throws Exception {
    client.close();
    from.close();
    to.close();
  }

  private Transfer start(boolean push) throws IOException {
    client =
        TransferClient.builder()
            .site(from.named("a"))
            .site(push ? to.namedWithoutDialling("b") : to.named("b"))
            .build();
    return client.start(
        TransferRequest.copy(Location.parse("a:f"), Location.parse("b:f"))
            .withLimitBytesPerSecond(LIMIT_BYTES_PER_SECOND),
        recorder);
  }

  private void assertArrives(Transfer transfer) throws IOException {
    transfer.result().join().orThrow();
    assertThat(to.root.resolve("f")).hasSameBinaryContentAs(from.root.resolve("f"));
    assertThat(Trees.names(to.root)).containsExactly("f");
  }

  @ParameterizedTest
  @CsvSource({"3, 2, false", "2, 3, true"})
  void everyHostOfBothSitesMovesSomeOfTheFile(int sources, int destinations, boolean push)
      throws IOException {
    from.withHosts(sources);
    to.withHosts(destinations);

    assertArrives(start(push));

    assertThat(IntStream.range(0, sources)).allMatch(host -> from.movedBytes(host) > 1000);
    assertThat(IntStream.range(0, destinations)).allMatch(host -> to.movedBytes(host) > 1000);
    assertThat(recorder.bypassReasons).isEmpty();
  }

  @Test
  void aLostSiblingAndOneWithAnotherFileSystemAreNamedAndLeftOut() throws IOException {
    Path elsewhere = directory.resolve("elsewhere");
    from.withHosts(1);
    to.withHosts(2).addHost(elsewhere, storage -> storage);
    Transfer transfer = start(false);
    await().pollInterval(Duration.ofMillis(2)).until(() -> to.movedBytes(1) > 0);

    to.stop(1);

    assertArrives(transfer);
    assertThat(Trees.names(elsewhere)).isEmpty();
    List<String> hosts = to.named("b").hosts();
    assertThat(recorder.bypassReasons)
        .anyMatch(message -> message.contains(hosts.get(1)))
        .anyMatch(message -> message.contains(hosts.get(2)) && message.contains("one file system"));
  }
}
