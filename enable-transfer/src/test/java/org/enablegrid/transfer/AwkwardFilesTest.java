package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.transfer.testing.TestSite.there;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.storage.Storage;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.Recorder;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Files that are huge, countless, changing or shared with a group. */
class AwkwardFilesTest extends SiteTest {
  private static final int PROJECT_GROUP = 4242;

  /** The testbed downloads a file of this size, and compares every byte. */
  @Test
  void sizesAndProgressPass32Bits() throws IOException {
    Way way = Way.UP;
    long sizeBytes = (1L << 32) + 1;
    try (RandomAccessFile file = new RandomAccessFile(way.from(site) + "/f", "rw")) {
      file.seek(sizeBytes - 1);
      file.write('!');
    }
    Recorder heard = new Recorder();

    TransferResult result = client.start(way.copy(site, "f", ""), heard).result().join().orThrow();

    assertThat(result.totals().bytesDone()).isEqualTo(sizeBytes);
    assertThat(heard.files).extracting(FileResult::sizeBytes).containsExactly(sizeBytes);
    heard.assertProgressOnlyRoseToItsTotal();
    try (RandomAccessFile copy = new RandomAccessFile(way.to(site) + "/f", "r")) {
      assertThat(copy.length()).isEqualTo(sizeBytes);
      assertThat(copy.read()).isZero();
      copy.seek(sizeBytes - 1);
      assertThat(copy.read()).isEqualTo('!');
    }
  }

  @Test
  void filesArriveBeforeTheirDirectorysListingEnds(@TempDir Path directory) throws Exception {
    try (TestSite far = TestSite.wrapping(directory, AwkwardFilesTest::listingWithoutEnd)) {
      Path first = Trees.write(far.root.resolve("endless/first"), 10);

      Transfer transfer = far.client().start(TransferRequest.copy(there("endless"), far.here("")));
      await().until(() -> transfer.progress().filesCopied() > 0);
      transfer.cancel();

      assertThat(transfer.result().join().totals().listed()).isFalse();
      assertThat(far.local.resolve("endless/first")).hasSameBinaryContentAs(first);
    }
  }

  /** The real file comes first, and then special ones, which cost the destination nothing. */
  private static Storage listingWithoutEnd(Storage storage) {
    return new ForwardingStorage(storage) {
      @Override
      public DirectoryReader list(FilePath path) throws IOException {
        FileInfo first = stat(path.resolve(FilePath.of("first"))).orElseThrow();
        return new DirectoryReader() {
          private long count;

          @Override
          public FileInfo next() {
            count++;
            FilePath name = path.resolve(FilePath.of("pipe" + count));
            return count == 1
                ? first
                : FileInfo.of(name, FileInfo.Kind.SPECIAL, 0, Instant.EPOCH, 0644);
          }

          @Override
          public void close() {}
        };
      }
    };
  }

  /** {@link StorageFaultTest} has a site's source change. A size of -1 stands for its removal. */
  @ParameterizedTest
  @CsvSource({"UP, -1", "UP, 1000", "UP, 3000000", "LOCAL, -1", "LOCAL, 1000", "LOCAL, 3000000"})
  void aLocalSourceThatChangesIsNeverMixed(Way way, int newBytes) throws IOException {
    Path file = Trees.write(way.from(site).resolve("f"), 2_000_000);
    byte[] older = Files.readAllBytes(file);
    Transfer transfer = client.start(way.copy(site, "f", "").withLimitBytesPerSecond(8_000_000));
    await().pollInterval(Duration.ofMillis(1)).until(() -> !Trees.names(way.to(site)).isEmpty());

    if (newBytes < 0) {
      Files.delete(file);
    } else {
      Files.write(file, new byte[newBytes]);
    }

    TransferResult result = transfer.result().join();
    Path copy = way.to(site).resolve("f");
    if (newBytes < 0 && !result.succeeded()) {
      assertThat(failureOf(result).code()).isEqualTo(TransferException.Code.NOT_FOUND);
      assertThat(copy).doesNotExist();
    } else {
      result.orThrow();
      // On a busy machine the change may come after the copy.
      assertThat(Files.readAllBytes(copy)).isIn(older, newBytes < 0 ? older : new byte[newBytes]);
    }
  }

  @ParameterizedTest
  @EnumSource
  void allThatArrivesInASetgidDirectoryHasItsGroup(Way way) throws IOException {
    assumeTrue(
        Files.getAttribute(site.root, "unix:uid").equals(0) || "true".equals(System.getenv("CI")),
        "needs root");
    Path tree = way.from(site).resolve("tree");
    Trees.write(tree.resolve("sub/large"), 2_000_000);
    Trees.write(tree.resolve("sub/small"), 10);
    Files.createSymbolicLink(tree.resolve("link"), Path.of("sub"));
    Files.setAttribute(way.to(site), "unix:gid", PROJECT_GROUP);
    Files.setAttribute(way.to(site), "unix:mode", 02775);

    run(way.copy(site, "tree", "")).orThrow();

    for (String name : List.of("", "link", "sub", "sub/large", "sub/small")) {
      Path copy = way.to(site).resolve("tree").resolve(name);
      assertThat(Files.getAttribute(copy, "unix:gid", LinkOption.NOFOLLOW_LINKS))
          .as(name)
          .isEqualTo(PROJECT_GROUP);
    }
  }

  @Test
  void aListedChecksumLetsNoOtherVersionOfAReplicaThrough() throws IOException {
    Trees.make(site.root, "good/f");
    Files.createDirectory(site.root.resolve("bad"));
    Trees.rot(Files.copy(site.root.resolve("good/f"), site.root.resolve("bad/f")));
    String sum = client.checksum(there("good/f"), ChecksumAlgorithm.SHA256);
    Selection listed = Selection.ALL.withChecksums(Map.of(FilePath.of("f"), sum));
    TransferRequest fromBad =
        TransferRequest.copy(there("bad/f"), site.here("")).withAlso(List.of(there("good/f")));
    TransferRequest fromGood =
        TransferRequest.copy(there("good/f"), site.here("")).withAlso(List.of(there("bad/f")));

    assertThat(failureOf(run(fromBad.withSelection(listed))))
        .hasMessageContaining("site:bad/f has the checksum");
    assertThat(site.local).isEmptyDirectory();
    run(fromGood.withSelection(listed)).orThrow();
    assertThat(site.local.resolve("f")).hasContent("good/f");
  }
}
