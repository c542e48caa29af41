package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.enablegrid.transfer.testing.TestSite.there;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.storage.Storage;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources that are not quite what their names say. */
class SourcesTest extends SiteTest {
  @Test
  void aSlashFollowsALocalLinkToItsDirectory() throws IOException {
    Path file = Trees.write(site.local.resolve("disk7/f"), 10);
    Files.createSymbolicLink(site.local.resolve("data"), Path.of("disk7"));

    run(TransferRequest.copy(site.here("data/"), there("followed"))).orThrow();
    run(TransferRequest.copy(site.here("data"), there("kept/"))).orThrow();

    assertThat(site.root.resolve("followed/data/f")).hasSameBinaryContentAs(file);
    assertThat(site.root.resolve("kept/data")).isSymbolicLink();
    assertThat(failureOf(run(TransferRequest.copy(site.here("data/"), site.here("disk7/in")))))
        .hasMessageContaining("into itself");
  }

  @Test
  void aSlashAfterASitesLinkIsRefused() throws IOException {
    Files.createSymbolicLink(site.root.resolve("data"), Path.of("disk7"));

    assertThat(failureOf(run(TransferRequest.copy(there("data/"), site.here("")))))
        .hasMessageContaining("not a directory");
    assertThat(site.local).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tree", "tree/locked"})
  void theCopyOfADirectoryThatCannotBeListedStaysOpenToARerun(
      String locked, @TempDir Path directory) throws Exception {
    try (TestSite far =
        TestSite.wrapping(directory, storage -> refusingToList(storage, FilePath.of(locked)))) {
      Files.createDirectories(far.root.resolve("tree/locked"));
      Files.setPosixFilePermissions(
          far.root.resolve(locked), PosixFilePermissions.fromString("r-x------"));

      TransferResult result =
          far.client().start(TransferRequest.copy(there("tree"), far.here(""))).result().join();

      assertThat(result.error()).isEmpty();
      assertThat(result.failures()).hasSize(1);
      assertThat(Trees.mode(far.local.resolve(locked))).isEqualTo("700");
    }
  }

  /** Root may list any directory, whatever its mode. */
  private static Storage refusingToList(Storage storage, FilePath locked) {
    return new ForwardingStorage(storage) {
      @Override
      public DirectoryReader list(FilePath path) throws IOException {
        if (path.equals(locked)) {
          throw new TransferException(TransferException.Code.PERMISSION_DENIED, "locked");
        }
        return super.list(path);
      }
    };
  }
}
