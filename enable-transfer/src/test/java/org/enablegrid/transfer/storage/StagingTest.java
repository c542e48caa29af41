package org.enablegrid.transfer.storage;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StagingTest extends StorageFixture {
  private static final FilePath FILE = path("f");

  private Path part() {
    return root.resolve(".f.egrid-part");
  }

  @Test
  void aStagedFileIsPrivateAndUnlistedUntilCommitted() throws IOException {
    try (StagedFile file = storage.stage(FILE)) {
      file.write(bytes("world"), 6);
      file.write(bytes("hello "), 0);
      file.flush();
      assertThat(root.toFile().list()).containsExactly(".f.egrid-part");
      file.writeJournal(new byte[1]);
      assertThat(text(file)).isEqualTo("hello world");
      assertThat(list(storage, "")).isEmpty();
      assertThat(Inode.of(part()).mode() & 07777).isEqualTo(0600);
      file.commit(5, TIME, 06555, false);
    }
    assertThat(root.toFile().list()).containsExactly("f");
    assertThat(root.resolve("f")).hasContent("hello");
    assertThat(storage.stat(FILE).orElseThrow().mode()).isEqualTo(0555);
  }

  @Test
  void aLaterOwnerFindsTheBytesAndTheJournal() throws IOException {
    try (StagedFile file = storage.stage(FILE)) {
      assertThat(storage.readJournal(FILE)).isEmpty();
      file.write(bytes("half"), 0);
      file.writeJournal(new byte[] {1, 2, 3});
      file.writeJournal(new byte[] {4});
    }
    try (Storage later = LocalStorage.open(root);
        StagedFile file = later.stage(FILE)) {
      assertThat(later.readJournal(FILE).orElseThrow()).containsExactly(4);
      assertThat(file.sizeBytes()).isEqualTo(4);
      assertThat(text(file)).isEqualTo("half");
      file.abort();
    }
    assertThat(root).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, (1L << 31) + 1, (1L << 32) + 1})
  void commitSetsTheSize(long sizeBytes) throws IOException {
    storage.stage(FILE).commit(sizeBytes, TIME, 0644, true);
    assertThat(storage.stat(FILE).orElseThrow().sizeBytes()).isEqualTo(sizeBytes);
  }

  @Test
  void aTimeBefore1970KeepsItsSeconds() throws IOException {
    storage.stage(FILE).commit(0, Instant.ofEpochSecond(-1000, 5), 0644, true);
    assertThat(storage.stat(FILE).orElseThrow().modified().getEpochSecond()).isEqualTo(-1000);
  }

  @Test
  void aRefusedCommitLosesNeitherVersion() throws IOException {
    put(storage, FILE, "old");
    try (StagedFile file = storage.stage(FILE)) {
      file.write(bytes("new"), 0);
      assertFails(Code.ALREADY_EXISTS, () -> file.commit(3, TIME, 0644, false));
      assertThat(get(storage, FILE)).isEqualTo("old");
      file.commit(3, TIME, 0644, true);
    }
    assertThat(get(storage, FILE)).isEqualTo("new");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDirectoryNeverGivesWay(boolean replace) throws IOException {
    storage.createDirectory(FILE);
    try (StagedFile file = storage.stage(FILE)) {
      assertThat(assertFails(Code.ALREADY_EXISTS, () -> file.commit(0, TIME, 0644, replace)))
          .startsWith("f is a directory");
      file.abort();
    }
    assertThat(root.resolve("f")).isDirectory();
  }

  @Test
  void aFormerOwnerCannotTouchItsSuccessor() throws IOException {
    StagedFile former = storage.stage(FILE);
    assertFails(Code.BUSY, () -> storage.stage(FILE));
    former.close();
    try (StagedFile successor = storage.stage(FILE)) {
      assertFails(Code.CANCELLED, () -> former.write(bytes("late"), 0));
      assertFails(Code.CANCELLED, () -> former.writeJournal(new byte[1]));
      assertFails(Code.CANCELLED, () -> former.commit(0, TIME, 0644, true));
      former.abort();
      assertFails(Code.BUSY, () -> storage.stage(FILE));
      assertThat(successor.sizeBytes()).isZero();
      successor.commit(0, TIME, 0644, false);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"link", "hard link", "read-only"})
  void anUnsafeLeftoverIsReplaced(String kind) throws IOException {
    Path other = Files.writeString(outside.resolve("other"), "untouched");
    switch (kind) {
      case "link" -> Files.createSymbolicLink(part(), other);
      case "hard link" -> Files.createLink(part(), other);
      default -> Files.setAttribute(Files.writeString(part(), "left"), "unix:mode", 0444);
    }
    Files.writeString(root.resolve(".f.egrid-journal"), "stale");
    try (StagedFile file = storage.stage(FILE)) {
      assertThat(file.sizeBytes()).isZero();
      assertThat(storage.readJournal(FILE)).isEmpty();
      file.write(bytes("new"), 0);
      file.commit(3, TIME, 0644, true);
    }
    assertThat(other).hasContent("untouched");
  }

  @Test
  void aStagedFileThatWasSwappedIsNotCommitted() throws IOException {
    try (StagedFile file = storage.stage(FILE)) {
      Files.move(Files.writeString(root.resolve("other"), "other"), part(), ATOMIC_MOVE);
      assertFails(Code.BUSY, () -> file.commit(0, TIME, 0644, true));
    }
    assertThat(storage.stat(FILE)).isEmpty();
  }

  @Test
  void journalsAreBoundedAndNeverFollowed() throws IOException {
    Path journal = root.resolve(".f.egrid-journal");
    Path other = Files.writeString(outside.resolve("other"), "untouched");
    try (StagedFile file = storage.stage(FILE)) {
      byte[] oversized = new byte[Journal.MAX_BYTES + 1];
      assertFails(Code.INVALID, () -> file.writeJournal(oversized));
      Files.write(journal, oversized);
      assertThat(storage.readJournal(FILE)).isEmpty();
      Files.delete(journal);
      Files.createSymbolicLink(journal, other);
      assertThat(storage.readJournal(FILE)).isEmpty();
      file.writeJournal(new byte[] {7});
      assertThat(storage.readJournal(FILE).orElseThrow()).containsExactly(7);
    }
    assertThat(other).hasContent("untouched");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".f.egrid-part",
        ".f.egrid-journal",
        ".f.egrid-temp",
        ".f.EGRID-PART",
        ".f.egrid-part/below"
      })
  void reservedNamesAreRefused(String name) {
    assertFails(Code.INVALID, () -> storage.stat(path(name)));
    assertFails(Code.INVALID, () -> storage.open(path(name)));
    assertFails(Code.INVALID, () -> storage.stage(path(name)));
    assertFails(Code.INVALID, () -> storage.createDirectory(path(name)));
    assertFails(Code.INVALID, () -> storage.createLink(path(name), new byte[] {'x'}, TIME));
    assertFails(Code.INVALID, () -> storage.delete(path(name)));
  }

  @Test
  void rivalsNeverMixTheirBytes() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    List<Callable<Integer>> rivals = new ArrayList<>();
    for (String letter : List.of("a", "b", "c", "d")) {
      rivals.add(() -> commitRepeatedly(letter));
    }
    int commits = 0;
    for (Future<Integer> rival : threads.invokeAll(rivals)) {
      commits += rival.get();
    }
    threads.shutdown();
    assertThat(commits).isPositive();
    assertThat(root.toFile().list()).containsExactly("f");
  }

  private int commitRepeatedly(String letter) throws IOException {
    int commits = 0;
    try (Storage own = LocalStorage.open(root)) {
      for (int i = 0; i < 200; i++) {
        try (StagedFile file = own.stage(FILE)) {
          file.write(bytes(letter), 0);
          Thread.yield();
          file.write(bytes(letter), 1);
          file.commit(2, TIME, 0644, true);
          commits++;
          assertThat(get(own, FILE)).isIn("aa", "bb", "cc", "dd");
        } catch (TransferException e) {
          assertThat(e.code()).as(e.getMessage()).isEqualTo(Code.BUSY);
        }
      }
    }
    return commits;
  }
}
