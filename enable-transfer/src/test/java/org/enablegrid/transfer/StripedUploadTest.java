package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.storage.JoinedFile;
import org.enablegrid.transfer.testing.FaultyProxy;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.Recorder;
import org.enablegrid.transfer.testing.StripedSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uploads to a site of three hosts. */
class StripedUploadTest {
  private static final int FILE_BYTES = 8_000_001;

  @TempDir Path directory;
  private final Recorder recorder = new Recorder();
  private final List<TransferClient> clients = new ArrayList<>();
  private StripedSite site;
  private Path file;
  private long limitBytesPerSecond = 30_000_000;

  @BeforeEach
  void prepare() throws IOException {
    site = new StripedSite(directory);
    file = Trees.write(directory.resolve("tree/f"), FILE_BYTES);
  }

  @AfterEach
  void stop() throws Exception {
    clients.forEach(TransferClient::close);
    site.close();
  }

  private Transfer start(Path source) throws IOException {
    TransferClient client = TransferClient.builder().site(site.named("site")).build();
    clients.add(client);
    return client.start(
        TransferRequest.copy(Location.of(source), Location.parse("site:in/"))
            .withRecursive(true)
            .withLimitBytesPerSecond(limitBytesPerSecond),
        recorder);
  }

  /** Returns with every host in a write of data, which lasts until the test releases it. */
  private Transfer startAndHold(Path source, int hosts) throws IOException {
    site.withHosts(hosts).holdWrites();
    Transfer transfer = start(source);
    await()
        .pollInterval(Duration.ofMillis(2))
        .until(() -> IntStream.range(0, hosts).allMatch(host -> site.movedBytes(host) > 2000));
    return transfer;
  }

  private Progress assertArrives(Transfer transfer) throws IOException {
    Progress totals = transfer.result().join().orThrow().totals();
    assertThat(site.root.resolve("in/f")).hasSameBinaryContentAs(file);
    assertThat(Trees.names(site.root.resolve("in"))).containsExactly("f");
    return totals;
  }

  @Test
  void everyHostWritesPartOfATreeAndNoByteIsWrittenTwice() throws IOException {
    Trees.write(directory.resolve("tree/small"), 1000);
    Trees.write(directory.resolve("tree/sub/large"), 2 << 20);

    Transfer transfer = startAndHold(file.getParent(), 3);
    site.releaseWrites();
    Progress totals = transfer.result().join().orThrow().totals();

    assertThat(Trees.describe(site.root.resolve("in/tree")))
        .isEqualTo(Trees.describe(file.getParent()));
    List<Long> written = List.of(site.movedBytes(0), site.movedBytes(1), site.movedBytes(2));
    assertThat(written).allMatch(bytes -> bytes > 0);
    // The owner writes one byte to give a shared file its size.
    assertThat(written.stream().mapToLong(bytes -> bytes).sum()).isEqualTo(totals.bytesMoved() + 2);
    recorder.assertProgressOnlyRoseToItsTotal();
  }

  @Test
  void aHostWithAnotherFileSystemOrOneThatCannotJoinIsLeftOut() throws IOException {
    Path elsewhere = directory.resolve("elsewhere");
    site.withHosts(1).addHost(elsewhere, storage -> storage);
    site.addHost(
        site.root,
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public JoinedFile join(FilePath path) throws IOException {
                throw new IOException("unsupported");
              }
            });

    site.holdWrites();
    Transfer transfer = start(file);
    await().pollInterval(Duration.ofMillis(2)).until(() -> recorder.bypassReasons.size() >= 2);
    site.releaseWrites();
    assertArrives(transfer);

    assertThat(Trees.names(elsewhere)).isEmpty();
    assertThat(recorder.bypassReasons).hasSize(2);
    assertThat(site.movedBytes(1) + site.movedBytes(2)).isZero();
  }

  @Test
  void theRangesOfALostHostGoToTheOthers() throws IOException {
    Transfer transfer = startAndHold(file, 3);
    site.releaseWrites();

    site.stop(2);

    assertArrives(transfer);
    assertThat(recorder.retryDelays).isEmpty();
  }

  @Test
  void aHostThatStallsDoesNotHoldUpTheEnd() throws IOException {
    site.withHosts(2)
        .putBehindProxy(
            1,
            (connection, offset, length) ->
                connection > 0 && offset > 20_000 ? FaultyProxy.Fate.STALL : FaultyProxy.Fate.PASS);

    assertArrives(start(file));

    assertThat(site.movedBytes(0)).isGreaterThan(FILE_BYTES / 2);
  }

  @Test
  void theNextHostResumesWhenTheOwnerIsLost() throws IOException {
    site.withHosts(3);
    limitBytesPerSecond = 6_000_000;
    Transfer transfer = start(file);
    await()
        .pollInterval(Duration.ofMillis(2))
        .until(() -> transfer.progress().bytesDone() > 1_000_000);

    site.stop(0);
    long writtenBytes = site.movedBytes(1) + site.movedBytes(2);

    assertArrives(transfer);
    assertThat(recorder.retryDelays).isNotEmpty();
    assertThat(site.movedBytes(1) + site.movedBytes(2) - writtenBytes).isLessThan(FILE_BYTES);
  }

  @Test
  void aSiteIsUnreachableOnlyOnceEachHostHasBeenTried() throws IOException {
    site.withHosts(2).stop(0);
    assertArrives(start(file));

    site.stop(1);
    assertThat(start(file).result().join().error())
        .get()
        .extracting(TransferException::code)
        .isEqualTo(TransferException.Code.UNREACHABLE);
    assertThat(recorder.retryDelays).hasSizeLessThanOrEqualTo(2);
  }

  @Test
  void aSourceThatChangesIsNeverMixed() throws IOException {
    Transfer transfer = startAndHold(file, 2);

    byte[] other = new byte[FILE_BYTES];
    Arrays.fill(other, (byte) 7);
    Files.write(file, other, StandardOpenOption.WRITE);
    site.releaseWrites();

    assertArrives(transfer);
  }
}
