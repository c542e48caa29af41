package org.enablegrid.transfer;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.enablegrid.transfer.model.FileResult.Outcome.COPIED;
import static org.enablegrid.transfer.model.FileResult.Outcome.FAILED;
import static org.enablegrid.transfer.model.FileResult.Outcome.KEPT_EXISTING;
import static org.enablegrid.transfer.model.FileResult.Outcome.UP_TO_DATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemoveSourceTest extends SiteFixture {
  @ParameterizedTest
  @EnumSource
  void removesCopiedAndSkippedFilesButNoneWhoseCopyDiffers(Way way) throws IOException {
    start(way);
    Trees.make(from, "sub/skipped", "rotten");
    run(way.sync(site));
    Trees.rot(to.resolve("rotten"));
    Trees.make(from, "sub/new");
    Files.createSymbolicLink(from.resolve("link"), Path.of("sub"));
    Files.createLink(from.resolve("twin"), from.resolve("sub/new"));
    TransferRequest move = way.sync(site).withRemoveSource(true);
    run(move.withDryRun(true));
    assertThat(Trees.paths(from)).hasSize(6);

    assertThat(outcomes(move))
        .containsOnly(
            entry("sub/skipped", UP_TO_DATE),
            entry("sub/new", COPIED),
            entry("twin", COPIED),
            entry("link", COPIED),
            entry("rotten", FAILED));
    assertThat(resultOf("sub/skipped").sourceRemoved()).isTrue();
    assertThat(Trees.paths(from)).containsExactly("rotten", "sub");
    assertThat(Trees.paths(to))
        .containsExactly("link", "rotten", "sub", "sub/new", "sub/skipped", "twin");

    assertThat(outcomes(move.withByChecksum(true))).containsOnly(entry("rotten", COPIED));
    assertThat(Trees.paths(from)).containsExactly("sub");
  }

  @Test
  void aKeptFileTakesItsSourcesPlaceOnlyIfEqual() throws IOException {
    start(Way.UP);
    Trees.make(from, "equal", "other");
    Trees.make(to, "equal");
    Files.setLastModifiedTime(to.resolve("equal"), FileTime.fromMillis(0));
    Files.writeString(to.resolve("other"), "something else");

    assertThat(
            outcomes(Way.UP.sync(site).withIfExists(IfExists.SKIP).withRemoveSource(true)).values())
        .containsOnly(KEPT_EXISTING);
    assertThat(Trees.paths(from)).containsExactly("other");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatIsItsOwnCopyStays(boolean mountRenumbersFiles) throws IOException {
    start(
        Way.UP,
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public Optional<FileInfo> stat(FilePath path) throws IOException {
                return super.stat(path)
                    .map(info -> info.withVersion(info.version() + (mountRenumbersFiles ? 1 : 0)));
              }
            });
    Trees.make(to, "a", "sub/b");
    TransferRequest onto =
        TransferRequest.sync(Location.of(to), TestSite.there("to")).withRemoveSource(true);

    assertThat(outcomes(onto)).containsOnly(entry("a", FAILED), entry("sub/b", FAILED));
    assertThat(failureOf("a")).hasMessageContaining("very same file");
    assertThat(outcomes(onto.withIfExists(IfExists.OVERWRITE)).values()).containsOnly(FAILED);
    TransferRequest alone =
        TransferRequest.copy(Location.of(to.resolve("a")), TestSite.there("to/"));
    assertThat(outcomes(alone.withRemoveSource(true))).containsOnly(entry("a", FAILED));
    assertThat(Trees.paths(to)).containsExactly("a", "sub", "sub/b");
  }

  @Test
  void aSourceThatChangesWhileItsCopyIsCheckedStays() throws IOException {
    start(
        Way.UP,
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public ReadableFile open(FilePath path) throws IOException {
                Files.writeString(from.resolve("growing"), " and more", StandardOpenOption.APPEND);
                return super.open(path);
              }
            });
    Trees.make(from, "growing");

    assertThat(outcomes(Way.UP.sync(site).withRemoveSource(true)))
        .containsOnly(entry("growing", FAILED));
    assertThat(from.resolve("growing")).hasContent("growing and more");
  }
}
