package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.enablegrid.transfer.testing.TestSite.there;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.engine.Coordinator;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.model.Tuning;
import org.enablegrid.transfer.testing.Recorder;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a copy does when nothing goes wrong. */
class CopyTest extends SiteTest {
  @ParameterizedTest
  @EnumSource
  void aTreeArrivesWithItsShapeTimesModesAndLinks(Way way) throws IOException {
    Path tree = way.from(site).resolve("tree");
    Trees.write(tree.resolve("a/x"), 70_000);
    Trees.write(tree.resolve("b/x"), 5_000_001);
    Trees.write(tree.resolve("empty file"), 0);
    Files.createDirectories(tree.resolve("empty/directory"));
    Files.createSymbolicLink(tree.resolve("dangling"), Path.of("nowhere"));
    Files.createSymbolicLink(tree.resolve("loop"), Path.of("loop"));
    Files.createSymbolicLink(tree.resolve("outside"), site.state);
    Files.setAttribute(tree.resolve("a/x"), "unix:mode", 0751);
    Files.setAttribute(tree.resolve("b"), "unix:mode", 0700);
    Files.setLastModifiedTime(
        tree.resolve("a"), FileTime.from(Instant.parse("2001-08-01T12:00:00.123456789Z")));
    Recorder heard = new Recorder();

    Progress totals =
        client
            .start(way.copy(site, "tree/", "new/place"), heard)
            .result()
            .join()
            .orThrow()
            .totals();

    assertThat(Trees.describe(way.to(site).resolve("new/place/tree")))
        .isEqualTo(Trees.describe(tree));
    assertThat(totals.filesCopied()).isEqualTo(6);
    assertThat(totals.bytesMoved()).isEqualTo(5_070_001);
    assertThat(heard.files)
        .extracting(FileResult::destination)
        .contains(way.destination(site, "new/place/tree/b/x"));
    heard.assertProgressOnlyRoseToItsTotal();
  }

  @ParameterizedTest
  @EnumSource
  void oddNamesArriveByteForByte(Way way) throws IOException {
    Path tree = way.from(site).resolve("tree");
    for (String name :
        List.of(
            "a b",
            "%20",
            "#?+&",
            "it's \"so\"",
            "two\nlines",
            "-rf",
            "run:7.dat",
            "n".repeat(255))) {
      Trees.write(tree.resolve(name), 10);
    }
    Trees.write(
        tree.resolve(NativePaths.toPath(new byte[] {'c', 'a', 'f', (byte) 0xE9})), 2_000_000);

    run(way.copy(site, "tree", "")).orThrow();

    assertThat(Trees.describe(way.to(site).resolve("tree")))
        .isEqualTo(Trees.describe(tree))
        .containsKey("caf\\xe9");
  }

  @ParameterizedTest
  @EnumSource
  void oneFileBecomesTheDestinationUnlessThatIsADirectory(Way way) throws IOException {
    Trees.write(way.from(site).resolve("f"), 100);
    Files.createDirectory(way.to(site).resolve("existing"));

    for (String destination : List.of("renamed", "existing", "made/")) {
      run(way.copy(site, "f", destination)).orThrow();
    }

    assertThat(Trees.describe(way.to(site)))
        .containsOnlyKeys("", "renamed", "existing", "existing/f", "made", "made/f");
  }

  @ParameterizedTest
  @EnumSource
  void aFinalDotCopiesTheContentsAndLeavesTheDestinationsModeAlone(Way way) throws IOException {
    Trees.write(way.from(site).resolve("tree/f"), 100);
    Files.setAttribute(way.from(site).resolve("tree"), "unix:mode", 0700);
    Files.setAttribute(way.to(site), "unix:mode", 0775);

    run(way.copy(site, "tree/.", "")).orThrow();

    assertThat(Trees.names(way.to(site))).containsExactly("f");
    assertThat(Trees.mode(way.to(site))).isEqualTo("775");
  }

  @ParameterizedTest
  @EnumSource
  void aSecondRunMovesOnlyWhatChanged(Way way) throws IOException {
    Path tree = way.from(site).resolve("tree");
    Trees.write(tree.resolve("same"), 1000);
    Path touched = Trees.write(tree.resolve("touched"), 500);
    Files.setLastModifiedTime(touched, FileTime.fromMillis(1_000_000));
    run(way.copy(site, "tree", "")).orThrow();
    assertThat(run(way.copy(site, "tree", "")).totals().filesSkipped()).isEqualTo(2);

    Files.setLastModifiedTime(touched, FileTime.fromMillis(1_000_500));

    assertThat(run(way.copy(site, "tree", "")).totals().bytesMoved()).isEqualTo(500);
  }

  @ParameterizedTest
  @EnumSource
  void anExistingFileIsKeptIfAsked(Way way) throws IOException {
    Trees.write(way.from(site).resolve("f"), 100);
    Path existing = Files.writeString(way.to(site).resolve("f"), "old");
    TransferRequest request = way.copy(site, "f", "f");

    assertThat(run(request.withIfExists(IfExists.SKIP)).orThrow().totals().filesSkipped())
        .isEqualTo(1);
    assertThat(failureOf(run(request.withIfExists(IfExists.FAIL))).code())
        .isEqualTo(TransferException.Code.ALREADY_EXISTS);
    assertThat(existing).hasContent("old");
    run(request).orThrow();
    assertThat(existing).hasSize(100);
  }

  @ParameterizedTest
  @EnumSource
  void setuidIsDroppedAndSpecialFilesAreNamedAndSkipped(Way way) throws Exception {
    Path tree = way.from(site).resolve("tree");
    Files.setAttribute(Trees.write(tree.resolve("tool"), 10), "unix:mode", 06755);
    assertThat(new ProcessBuilder("mkfifo", tree + "/pipe").start().waitFor()).isZero();
    Recorder heard = new Recorder();

    client.start(way.copy(site, "tree", ""), heard).result().join().orThrow();

    assertThat(Trees.names(way.to(site).resolve("tree"))).containsExactly("tool");
    assertThat(Trees.mode(way.to(site).resolve("tree/tool"))).isEqualTo("755");
    assertThat(heard.files)
        .filteredOn(file -> file.outcome() == FileResult.Outcome.SPECIAL)
        .extracting(FileResult::source)
        .containsExactly(way.source(site, "tree/pipe"));
  }

  @ParameterizedTest
  @EnumSource
  void oneBadSourceFailsAloneAndIsNamed(Way way) throws IOException {
    Trees.write(way.from(site).resolve("good"), 10);
    Trees.write(way.from(site).resolve("directory/f"), 10);
    List<Location> sources =
        Stream.of("no/such", "good", "directory").map(name -> way.source(site, name)).toList();

    TransferResult result =
        run(TransferRequest.copy(sources, way.destination(site, "out")).withRecursive(false));

    assertThat(Trees.names(way.to(site).resolve("out"))).containsExactly("good");
    assertThat(result.failures())
        .extracting(failed -> failed.failure().orElseThrow().getMessage())
        .containsExactly(
            sources.get(0) + " does not exist; check the path",
            sources.get(2) + " is a directory; copy it recursively (-r)");
  }

  @ParameterizedTest
  @EnumSource
  void aFileInTheWayOfADirectoryIsOneFailure(Way way) throws IOException {
    for (String name : List.of("sub/a", "sub/deep/b", "other")) {
      Trees.write(way.from(site).resolve("tree/" + name), 10);
    }
    Trees.write(way.to(site).resolve("tree/sub"), 3);

    TransferResult result = run(way.copy(site, "tree", ""));

    assertThat(result.failures())
        .extracting(FileResult::source)
        .containsExactly(way.source(site, "tree/sub"));
    assertThat(result.totals().filesCopied()).isEqualTo(1);
    assertThat(way.to(site).resolve("tree/sub")).hasSize(3);
  }

  @Test
  void aSharedDirectoryKeepsItsSetgidBitAndAskedModesWin(@TempDir Path other) throws Exception {
    Trees.write(site.local.resolve("tree/f"), 10);
    Files.setAttribute(site.root, "unix:mode", 02775);
    TransferRequest request =
        TransferRequest.copy(site.here("tree"), there(""))
            .withFileMode(0660)
            .withDirectoryMode(0770);

    run(request).orThrow();

    assertThat(Trees.mode(site.root.resolve("tree"))).isEqualTo("2770");
    assertThat(Trees.mode(site.root.resolve("tree/f"))).isEqualTo("660");
    try (TestSite strict = new TestSite(other, server -> server.fileMode(0640))) {
      strict.client().start(request).result().join().orThrow();
      assertThat(Trees.mode(strict.root.resolve("tree/f"))).isEqualTo("640");
    }
  }

  @Test
  void moreFilesThanAreUnderWayAtOnceAllArrive() throws IOException {
    int count = Coordinator.MAX_ACTIVE_ENTRIES + 1000;
    Path from = Files.createDirectory(site.root.resolve("many"));
    Path to = Files.createDirectory(site.local.resolve("many"));
    for (int i = 0; i < count; i++) {
      Files.createLink(to.resolve("f" + i), Files.createFile(from.resolve("f" + i)));
    }

    assertThat(
            run(TransferRequest.copy(there("many"), site.here("")))
                .orThrow()
                .totals()
                .filesSkipped())
        .isEqualTo(count);
  }

  @ParameterizedTest
  @CsvSource({"UP,true", "UP,false", "DOWN,true", "DOWN,false"})
  void withoutNativeLibrariesItStillWorks(Way way, boolean encrypted) throws IOException {
    Path file = Trees.write(way.from(site).resolve("f"), 3_000_000);
    Site named = Site.of("site", "localhost:" + site.port(), site.token());

    try (TransferClient plain =
        TransferClient.builder().site(named).nativeTransport(false).build()) {
      TransferRequest request =
          way.copy(site, "f", "").withEncryption(encrypted).withStreams(3).withBufferBytes(100_000);
      Tuning tuning = plain.start(request).result().join().orThrow().tuning().orElseThrow();

      assertThat(List.of(tuning.streams(), tuning.bufferBytes())).containsExactly(3, 100_000);
    }
    assertThat(way.to(site).resolve("f")).hasSameBinaryContentAs(file);
  }

  @Test
  void theSendingServersVerdictReachesTheResult() throws IOException {
    Trees.write(Way.DOWN.from(site).resolve("f"), 3_000_000);
    Site named = Site.of("site", "localhost:" + site.port(), site.token());

    try (TransferClient own = TransferClient.builder().site(named).build()) {
      TransferRequest request = Way.DOWN.copy(site, "f", "").withLimitBytesPerSecond(2_000_000);
      Tuning tuning = own.start(request).result().join().orThrow().tuning().orElseThrow();

      assertThat(tuning.limit()).isPresent();
    }
  }

  @Test
  void requestsThatCannotWorkAreRefusedBeforeAnythingIsWritten() throws IOException {
    Trees.write(site.local.resolve("tree/f"), 10);

    assertThatThrownBy(() -> run(TransferRequest.copy(Location.parse("run:7.dat"), there(""))))
        .hasMessageContaining("./run:7.dat");
    assertThatThrownBy(
            () -> run(TransferRequest.copy(List.of(there("a/x"), there("b/x")), site.here("out"))))
        .hasMessageContaining("same name");
    assertThat(failureOf(run(TransferRequest.copy(site.here("tree"), site.here("tree/inside")))))
        .hasMessageContaining("into itself");
    assertThat(Trees.describe(site.local)).containsOnlyKeys("", "tree", "tree/f");
  }
}
