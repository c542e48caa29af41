package org.enablegrid.transfer;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.enablegrid.transfer.model.FileResult.Outcome.COPIED;
import static org.enablegrid.transfer.model.FileResult.Outcome.DELETED;
import static org.enablegrid.transfer.model.FileResult.Outcome.DIFFERENT;
import static org.enablegrid.transfer.model.FileResult.Outcome.EXTRA;
import static org.enablegrid.transfer.model.FileResult.Outcome.FAILED;
import static org.enablegrid.transfer.model.FileResult.Outcome.KEPT_EXISTING;
import static org.enablegrid.transfer.model.FileResult.Outcome.MISSING;
import static org.enablegrid.transfer.model.FileResult.Outcome.UP_TO_DATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferRequest.Deletion;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SyncTest extends SiteFixture {
  @ParameterizedTest
  @EnumSource
  void aDryRunForetellsWhatASyncDoes(Way way) throws IOException {
    start(way);
    Trees.make(from, "same", "same2", "same3", "changed", "was-file/a", "was-dir", "empty/");
    run(way.sync(site));
    Files.writeString(from.resolve("changed"), "longer than before");
    Trees.make(from, "new/deep/file");
    Files.delete(to.resolve("empty"));
    Files.delete(to.resolve("was-file/a"));
    Files.delete(to.resolve("was-file"));
    Files.delete(to.resolve("was-dir"));
    Trees.make(to, "was-file", "was-dir/x/y", "old/");
    Map<String, String> before = Trees.describe(to);
    TransferRequest sync = way.sync(site).withDeletion(Deletion.GUARDED);

    run(sync.withDryRun(true));
    assertThat(heard.files)
        .filteredOn(file -> file.outcome() != UP_TO_DATE)
        .map(file -> file.outcome() + " " + file.path())
        .containsExactlyInAnyOrder(
            "DIFFERENT changed",
            "MISSING new/deep/file",
            "MISSING empty",
            "EXTRA old",
            "EXTRA was-file",
            "DIFFERENT was-file",
            "MISSING was-file/a",
            "EXTRA was-dir/x/y",
            "DIFFERENT was-dir");
    assertThat(Trees.describe(to)).isEqualTo(before);

    TransferResult result = run(sync).orThrow();
    assertThat(result.totals().filesCopied()).isEqualTo(4);
    assertThat(result.totals().filesDeleted()).isEqualTo(3);
    Files.setLastModifiedTime(to, Files.getLastModifiedTime(from));
    assertThat(Trees.describe(to)).isEqualTo(Trees.describe(from));
    assertThat(outcomes(sync).values()).hasSize(7).containsOnly(UP_TO_DATE);
  }

  @ParameterizedTest
  @EnumSource
  void onlyAChecksumFindsRotAndPassesOverANewTime(Way way) throws IOException {
    start(way);
    Trees.make(from, "rotten", "touched", "lost");
    Files.createSymbolicLink(from.resolve("link"), Path.of("rotten"));
    run(way.sync(site));
    Trees.rot(to.resolve("rotten"));
    assertThat(outcomes(way.sync(site)).values()).containsOnly(UP_TO_DATE);
    Files.setLastModifiedTime(from.resolve("touched"), FileTime.fromMillis(5000));
    Files.move(to.resolve("lost"), to.resolve("stray"));

    assertThat(outcomes(TransferRequest.check(way.source(site, ""), way.destination(site, ""))))
        .containsOnly(
            entry("rotten", DIFFERENT),
            entry("touched", UP_TO_DATE),
            entry("link", UP_TO_DATE),
            entry("lost", MISSING),
            entry("stray", EXTRA));
    assertThat(outcomes(way.sync(site).withByChecksum(true).withIfExists(IfExists.SKIP)))
        .contains(entry("rotten", KEPT_EXISTING), entry("lost", COPIED));
    assertThat(outcomes(way.sync(site).withByChecksum(true)))
        .contains(entry("rotten", COPIED), entry("touched", UP_TO_DATE));
    assertThat(to.resolve("rotten")).hasContent("rotten");
  }

  @Test
  void deletingMostOfTheDestinationNeedsForce() throws IOException {
    start(Way.UP);
    Trees.make(from, "new");
    Trees.make(to, "a", "sub/b");
    TransferRequest guarded = Way.UP.sync(site).withDeletion(Deletion.GUARDED);

    assertThat(run(guarded).error().orElseThrow()).hasMessageContainingAll("2 of the 2", "--force");
    assertThat(outcomes(guarded.withDryRun(true))).contains(entry("a", EXTRA), entry(".", FAILED));
    assertThat(Trees.paths(to)).containsExactly("a", "sub", "sub/b");
    assertThat(outcomes(guarded.withDeletion(Deletion.FORCED)))
        .containsOnly(entry("a", DELETED), entry("sub/b", DELETED), entry("new", COPIED));
    assertThat(Trees.paths(to)).containsExactly("new");
  }

  @Test
  void nothingIsDeletedWithoutACompleteListing() throws IOException {
    start(
        Way.DOWN,
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public DirectoryReader list(FilePath path) throws IOException {
                if (path.name().equals(FilePath.of("locked"))) {
                  throw new TransferException(Code.PERMISSION_DENIED, path + " is locked");
                }
                return super.list(path);
              }
            });
    Trees.make(from, "new", "locked/a");
    Trees.make(to, "old", "locked/a");
    TransferRequest sync = Way.DOWN.sync(site).withDeletion(Deletion.FORCED);

    assertThat(outcomes(sync))
        .containsOnly(entry("new", COPIED), entry("locked", FAILED), entry(".", FAILED));
    assertThat(failureOf(".")).hasMessageContaining("nothing was deleted");
    TransferRequest fromNothing = TransferRequest.sync(TestSite.there("none"), site.here("to"));
    assertThat(run(fromNothing.withDeletion(Deletion.FORCED)).succeeded()).isFalse();
    assertThat(Trees.paths(to)).contains("old", "locked/a");

    assertThat(outcomes(sync.withSelection(Selection.ALL.withExcludes(List.of("locked")))))
        .containsOnly(entry("new", UP_TO_DATE), entry("old", DELETED));
    assertThat(to.resolve("locked/a")).exists();
  }

  @Test
  void whatTheFiltersLeaveOutIsNeverDeleted() throws IOException {
    start(Way.UP);
    Trees.make(from, "young-here");
    Trees.make(to, "gone/deep/keep.log", "gone/old", "young-there", "young-here");
    for (String old : List.of("gone/deep/keep.log", "gone/old", "young-here")) {
      Files.setLastModifiedTime(to.resolve(old), FileTime.fromMillis(0));
    }
    Selection selection =
        Selection.ALL.withExcludes(List.of("*.log")).withMinAge(Duration.ofHours(1));

    assertThat(outcomes(Way.UP.sync(site).withSelection(selection).withDeletion(Deletion.FORCED)))
        .containsOnly(entry("gone/old", DELETED));
  }

  @Test
  void aSourceInsideItsDestinationIsNotDeletedEvenThroughASite() throws IOException {
    start(Way.UP);
    Trees.make(to, "inner/a");
    TransferRequest sync =
        TransferRequest.sync(Location.of(to.resolve("inner")), TestSite.there("to"));

    assertThat(run(sync.withDeletion(Deletion.FORCED)).error().orElseThrow())
        .hasMessageContaining("inside the destination");
    assertThat(Trees.paths(to)).containsExactly("inner", "inner/a");
  }

  @Test
  void aSourceInsideItsDestinationIsKnownEvenWhileItIsBeingFilled() throws IOException {
    start(
        Way.UP,
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public DirectoryReader list(FilePath path) throws IOException {
                Trees.make(to, "inner/new");
                return super.list(path);
              }
            });
    Trees.make(to, "inner/a");
    TransferRequest sync =
        TransferRequest.sync(Location.of(to.resolve("inner")), TestSite.there("to"));

    TransferResult result = run(sync.withDeletion(Deletion.FORCED));

    assertThat(Trees.paths(to)).containsExactly("inner", "inner/a", "inner/new");
    assertThat(result.error().orElseThrow()).hasMessageContaining("inside the destination");
  }

  @Test
  void aLinkAtTheDestinationIsDeletedAndNotFollowed() throws IOException {
    start(Way.DOWN);
    Trees.make(from, "a");
    Trees.make(site.local, "outside/precious");
    Files.createSymbolicLink(to.resolve("link"), site.local.resolve("outside"));

    assertThat(outcomes(Way.DOWN.sync(site).withDeletion(Deletion.FORCED)))
        .contains(entry("link", DELETED));
    assertThat(site.local.resolve("outside/precious")).exists();
  }

  @Test
  void aReadOnlyDirectoryIsOpenedForADeletionAndClosedAgain() throws IOException {
    start(
        Way.UP,
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public void delete(FilePath path) throws IOException {
                // Modes do not stop root.
                if ((stat(path.parent()).orElseThrow().mode() & 0200) == 0) {
                  throw new TransferException(
                      Code.PERMISSION_DENIED, path + " is in a read-only directory");
                }
                super.delete(path);
              }
            });
    Trees.make(from, "frozen/");
    Trees.make(to, "frozen/old");
    Files.setAttribute(from.resolve("frozen"), "unix:mode", 0555);
    Files.setAttribute(to.resolve("frozen"), "unix:mode", 0555);

    assertThat(outcomes(Way.UP.sync(site).withDeletion(Deletion.FORCED)))
        .containsOnly(entry("frozen/old", DELETED));
    assertThat(Trees.mode(to.resolve("frozen"))).isEqualTo("555");
  }

  @Test
  void aSecondSyncToWholeSecondsCopiesNothing() throws IOException {
    start(
        Way.UP,
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public Duration timePrecision(FilePath path) {
                return Duration.ofSeconds(1);
              }
            });
    Trees.make(from, "a");
    Trees.make(to, "a");
    Files.setLastModifiedTime(from.resolve("a"), FileTime.fromMillis(7_654));
    Files.setLastModifiedTime(to.resolve("a"), FileTime.fromMillis(7_000));

    assertThat(outcomes(Way.UP.sync(site).withDryRun(true))).containsOnly(entry("a", UP_TO_DATE));
    assertThat(outcomes(Way.UP.sync(site))).containsOnly(entry("a", UP_TO_DATE));
  }

  @Test
  void aSecondRunOfOneJobStopsBeforeItDeletes() throws Exception {
    start(Way.UP);
    Trees.write(from.resolve("large"), 2_000_000);
    Transfer first = client.start(Way.UP.sync(site).withLimitBytesPerSecond(100_000));
    while (first.progress().bytesMoved() == 0 && !first.result().isDone()) {
      Thread.sleep(10);
    }
    Trees.make(to, "extra");

    assertThat(
            run(Way.UP.sync(site).withDeletion(Deletion.FORCED))
                .error()
                .map(TransferException::code))
        .contains(Code.BUSY);
    assertThat(to.resolve("extra")).exists();
  }

  @Test
  void aSyncOutlivesTheLossOfItsSiteWhileItDeletes() throws IOException {
    AtomicInteger deletions = new AtomicInteger();
    start(
        Way.UP,
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public void delete(FilePath path) throws IOException {
                super.delete(path);
                if (deletions.incrementAndGet() == 2) {
                  throw new TransferException(Code.UNREACHABLE, "the answer was lost");
                }
              }
            });
    Trees.make(from, "new");
    Trees.make(to, "a", "b", "c/d");

    assertThat(
            run(Way.UP.sync(site).withDeletion(Deletion.FORCED)).orThrow().totals().filesDeleted())
        .isEqualTo(3);
    assertThat(heard.retryDelays).isNotEmpty();
    assertThat(Trees.paths(to)).containsExactly("new");
  }

  @Test
  void combinationsThatCouldLoseFilesAreRefused() {
    Location a = Location.parse("a/.");
    Location b = Location.parse("b/.");
    TransferRequest deleting = TransferRequest.sync(a, b).withDeletion(Deletion.GUARDED);

    assertThatThrownBy(() -> deleting.withRemoveSource(true)).hasMessageContaining("next run");
    assertThatThrownBy(() -> deleting.withSelection(Selection.ALL.withPaths(paths("x"))))
        .hasMessageContaining("whole source");
    assertThatThrownBy(
            () -> TransferRequest.copy(List.of(a, b), Location.parse("c")).withRemoveSource(true))
        .hasMessageContaining("one dir/. at a time");
  }

  @Test
  void aFileThatAFollowedLinkLeadsToIsNotDeleted() throws IOException {
    start(Way.LOCAL);
    Trees.make(to, "original");
    Files.createSymbolicLink(from.resolve("link"), to.resolve("original"));
    TransferRequest sync = TransferRequest.sync(Location.of(from), Location.of(to));

    run(sync.withDeletion(Deletion.FORCED).withSelection(Selection.ALL.withFollowLinks(true)))
        .orThrow();

    assertThat(Trees.paths(to)).containsExactly("link", "original");
  }
}
