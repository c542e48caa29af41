package org.enablegrid.transfer.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.enablegrid.transfer.internal.sweep.Sweepable;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AbandonedFilesTest {
  private static final FilePath FILE = FilePath.of("f");

  @TempDir Path root;
  private Storage storage;

  @BeforeEach
  void open() throws IOException {
    storage = LocalStorage.open(root);
  }

  @AfterEach
  void close() throws IOException {
    storage.close();
  }

  @Test
  void everyKindOfLeftoverGoesAndNothingElse() throws IOException {
    leavePart().close();
    Trees.make(
        root,
        ".orphan.egrid-journal",
        ".1f.egrid-temp",
        "..egrid claim 1f.egrid-part",
        ".egrid-upload-0123456789abcdef",
        ".egrid-upload-notes",
        ".directory.egrid-part/",
        "f.egrid-part",
        "f");
    Files.createSymbolicLink(root.resolve(".2f.egrid-temp"), Path.of("f"));
    FileTime copied = FileTime.fromMillis(1_000_000);
    Files.setLastModifiedTime(root, copied);

    assertThat(sweep(storage, Instant.MAX)).isEqualTo(6);

    assertThat(Trees.names(root))
        .containsExactly(".directory.egrid-part", ".egrid-upload-notes", "f", "f.egrid-part");
    assertThat(Files.getLastModifiedTime(root)).isEqualTo(copied);
  }

  @Test
  void aRecentPartStaysThoughItHasItsSourcesOldTime() throws IOException {
    leavePart().close();
    for (String name : Trees.names(root)) {
      Files.setLastModifiedTime(root.resolve(name), FileTime.fromMillis(0));
    }

    assertThat(sweep(storage, Instant.now().minusSeconds(60))).isZero();

    assertThat(storage.readJournal(FILE)).isPresent();
  }

  @Test
  void aPartWithAnOwnerStaysHoweverOldItIs() throws IOException {
    try (StagedFile owned = leavePart();
        Storage other = LocalStorage.open(root)) {
      assertThat(sweep(storage, Instant.MAX) + sweep(other, Instant.MAX)).isZero();

      assertThat(storage.readJournal(FILE)).isPresent();
      owned.commit(3, Instant.EPOCH, 0644, true);
    }
    assertThat(root.resolve("f")).hasContent("abc");
  }

  private StagedFile leavePart() throws IOException {
    StagedFile file = storage.stage(FILE);
    file.write(ByteBuffer.wrap(new byte[] {'a', 'b', 'c'}), 0);
    file.writeJournal(new byte[10]);
    return file;
  }

  private static int sweep(Storage storage, Instant idleSince) throws IOException {
    return ((Sweepable) storage).removeAbandoned(FilePath.ROOT, idleSince, 100);
  }
}
