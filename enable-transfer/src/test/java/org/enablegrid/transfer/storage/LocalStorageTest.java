package org.enablegrid.transfer.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.enablegrid.transfer.internal.zerocopy.ChannelBacked;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileInfo.Kind;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalStorageTest extends StorageFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {"a b", "%20#?+&", "'\"", "line\nbreak", "-rf", "run:7.dat", ".dot", "é☃", "a\\b"})
  void oddNamesArriveByteForByte(String name) throws IOException {
    assertThat(storage.createDirectory(path(name))).isTrue();
    FilePath file = path(name + "/" + name);
    put(storage, file, "data");
    assertThat(list(storage, name)).containsExactly(file);
    assertThat(get(storage, file)).isEqualTo("data");
  }

  @ParameterizedTest
  @ValueSource(ints = {127, 128, 255})
  void longNamesThatDifferAtTheEndAreStagedApart(int length) throws IOException {
    FilePath first = path("x".repeat(length));
    FilePath second = path("x".repeat(length - 1) + "y");
    try (StagedFile file = storage.stage(first)) {
      file.writeJournal(new byte[1]);
      put(storage, second, "second");
      file.commit(0, TIME, 0644, false);
    }
    assertThat(list(storage, "")).containsExactlyInAnyOrder(first, second);
    assertThat(root.toFile().list()).hasSize(2);
  }

  @Test
  void aNameTooLongIsRefusedBeforeAnyByteMoves() {
    assertThat(assertFails(Code.INVALID, () -> storage.stage(path("x".repeat(256)))))
        .contains("too long");
  }

  @Test
  void aPathLongerThanTheKernelTakesAtOnceWorks() throws Exception {
    FilePath directory = FilePath.ROOT;
    for (int depth = 0; depth < 16; depth++) {
      directory = directory.resolve(path("d".repeat(254)));
      storage.createDirectory(directory);
    }
    FilePath file = directory.resolve(path("f".repeat(15)));
    put(storage, file, "deep");
    assertThat(get(storage, file)).isEqualTo("deep");
    for (FilePath left = file; !left.isRoot(); left = left.parent()) {
      storage.delete(left);
    }
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void statGivesSizeModeAndNanoseconds() throws IOException {
    put(storage, path("f"), "data");
    FileInfo info = storage.stat(path("f")).orElseThrow();
    assertThat(info.kind()).isEqualTo(Kind.FILE);
    assertThat(info.sizeBytes()).isEqualTo(4);
    assertThat(info.mode()).isEqualTo(0644);
    assertThat(info.modified()).isEqualTo(TIME);
    assertThat(storage.stat(FilePath.ROOT).orElseThrow().kind()).isEqualTo(Kind.DIRECTORY);
    assertThat(storage.stat(path("none"))).isEmpty();
    assertThat(storage.stat(path("none/below"))).isEmpty();
    assertThat(storage.stat(path("f/below"))).isEmpty();
  }

  @Test
  void theVersionChangesThoughSizeAndTimeDoNot() throws IOException {
    put(storage, path("f"), "one");
    long version = storage.stat(path("f")).orElseThrow().version();
    assertThat(storage.stat(path("f")).orElseThrow().version()).isEqualTo(version);
    put(storage, path("f"), "two");
    assertThat(storage.stat(path("f")).orElseThrow().version()).isNotEqualTo(version);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dangling",
        "link",
        "/",
        "/no/such",
        "../outside",
        "dir/",
        "./a/../b",
        "é/",
        "/é",
        "."
      })
  void linksKeepTheirTargets(String target) throws IOException {
    put(storage, path("link"), "gives way");
    storage.createLink(path("link"), target.getBytes(UTF_8), Instant.ofEpochSecond(1000));
    FileInfo info = storage.stat(path("link")).orElseThrow();
    assertThat(info.kind()).isEqualTo(Kind.LINK);
    assertThat(info.linkTarget()).asString(UTF_8).isEqualTo(target);
    assertThat(info.modified()).isEqualTo(Instant.ofEpochSecond(1000));
    storage.delete(path("link"));
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void impossibleLinksAreRefused() throws IOException {
    storage.createDirectory(path("d"));
    assertFails(Code.ALREADY_EXISTS, () -> storage.createLink(path("d"), new byte[] {'x'}, TIME));
    assertFails(Code.INVALID, () -> storage.createLink(path("l"), new byte[0], TIME));
    assertFails(Code.INVALID, () -> storage.createLink(path("l"), new byte[] {'x', 0}, TIME));
    assertThat(root.toFile().list()).containsExactly("d");
  }

  @Test
  void aFifoIsListedButNeverOpened() throws Exception {
    run("mkfifo", "pipe", ".f.egrid-part", ".f.egrid-journal");
    assertThat(storage.stat(path("pipe")).orElseThrow().kind()).isEqualTo(Kind.SPECIAL);
    assertFails(Code.INVALID, () -> storage.open(path("pipe")));
    assertFails(Code.NOT_FOUND, () -> storage.list(path("pipe")));
    assertThat(storage.readJournal(path("f"))).isEmpty();
    put(storage, path("f"), "data");
    assertThat(root.toFile().list()).containsExactlyInAnyOrder("pipe", "f");
  }

  @Test
  void createDirectoryTellsNewFromOldFromTaken() throws IOException {
    assertThat(storage.createDirectory(path("d"))).isTrue();
    assertThat(storage.createDirectory(path("d"))).isFalse();
    assertThat(storage.createDirectory(FilePath.ROOT)).isFalse();
    storage.flushDirectory(path("d"));
    Files.createSymbolicLink(root.resolve("link"), Path.of("d"));
    assertFails(Code.ALREADY_EXISTS, () -> storage.createDirectory(path("link")));
    assertThat(assertFails(Code.NOT_FOUND, () -> storage.createDirectory(path("a/b"))))
        .startsWith("a does not exist");
  }

  @Test
  void aDirectoryKeepsItsSetgidBit() throws IOException {
    Files.setAttribute(root, "unix:mode", 02775);
    storage.createDirectory(path("d"));
    storage.setDirectoryAttributes(path("d"), TIME, 0750);
    FileInfo info = storage.stat(path("d")).orElseThrow();
    assertThat(info.mode()).isEqualTo(02750);
    assertThat(info.modified()).isEqualTo(TIME);
  }

  @Test
  void deleteTakesAbandonedFilesButNothingElse() throws IOException {
    storage.createDirectory(path("d"));
    put(storage, path("d/kept"), "data");
    try (StagedFile file = storage.stage(path("d/f"))) {
      file.writeJournal(new byte[1]);
      assertThat(assertFails(Code.INVALID, () -> storage.delete(path("d")))).contains("not empty");
      storage.delete(path("d/kept"));
      assertFails(Code.BUSY, () -> storage.delete(path("d")));
      assertThat(storage.readJournal(path("d/f"))).isPresent();
    }
    storage.delete(path("d"));
    assertThat(root).isEmptyDirectory();
    assertFails(Code.NOT_FOUND, () -> storage.delete(path("d")));
    assertFails(Code.INVALID, () -> storage.delete(FilePath.ROOT));
  }

  @Test
  void measuringTimePrecisionLeavesNoTrace() throws IOException {
    storage.setDirectoryAttributes(FilePath.ROOT, TIME, 0755);
    assertThat(storage.timePrecision(FilePath.ROOT)).isEqualTo(Duration.ofNanos(1));
    assertThat(root).isEmptyDirectory();
    assertThat(Files.getLastModifiedTime(root).toInstant()).isEqualTo(TIME);
  }

  @Test
  void coarseTimesAreRecognised() {
    assertThat(Volumes.stepOf(Instant.ofEpochSecond(1001, 123_456_700))).hasNanos(100);
    assertThat(Volumes.stepOf(Instant.ofEpochSecond(1001, 120_000_000))).hasMillis(10);
    assertThat(Volumes.stepOf(Instant.ofEpochSecond(1001))).hasSeconds(1);
    assertThat(Volumes.stepOf(Instant.ofEpochSecond(1000))).hasSeconds(2);
  }

  @Test
  void aClientSeesItsRootInMessagesAndAServerDoesNot() throws IOException {
    assertThat(assertFails(Code.NOT_FOUND, () -> storage.open(path("a\nb"))))
        .isEqualTo("a\\nb does not exist; check the path");
    try (Storage client = LocalStorage.open(root)) {
      assertThat(assertFails(Code.NOT_FOUND, () -> client.open(path("f"))))
          .startsWith(root + "/f ");
    }
    assertThat(assertFails(Code.NOT_FOUND, () -> LocalStorage.open(Path.of("no/such"))))
        .startsWith("no/such ");
  }

  @Test
  void anInterruptFailsOneCallAndNoOther() throws IOException {
    put(storage, path("f"), "data");
    try (ReadableFile file = storage.open(path("f"));
        StagedFile staged = storage.stage(path("g"))) {
      List<FileChannel> channels =
          List.of(((ChannelBacked) file).channel(), ((ChannelBacked) staged).channel());
      Thread.currentThread().interrupt();
      try {
        assertFails(Code.CANCELLED, () -> text(file));
        assertFails(Code.CANCELLED, () -> storage.flushDirectory(FilePath.ROOT));
        for (FileChannel channel : channels) {
          assertThatThrownBy(channel::size).isInstanceOf(ClosedChannelException.class);
        }
      } finally {
        Thread.interrupted();
      }
      assertThat(text(file)).isEqualTo("data");
      staged.write(bytes("more"), 0);
      staged.commit(4, TIME, 0644, true);
    }
    assertThat(get(storage, path("g"))).isEqualTo("more");
  }
}
