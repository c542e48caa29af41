package org.enablegrid.transfer.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A served root, a directory outside it, and shorthands. */
abstract class StorageFixture {
  static final Instant TIME = Instant.ofEpochSecond(1_600_000_000, 123_456_789);

  @TempDir Path temporary;
  Path root;
  Path outside;
  Storage storage;

  @BeforeEach
  void openStorage() throws IOException {
    root = Files.createDirectory(temporary.resolve("root"));
    outside = Files.createDirectory(temporary.resolve("outside"));
    storage = LocalStorage.open(root, List.of());
  }

  @AfterEach
  void closeStorage() throws IOException {
    storage.close();
  }

  static FilePath path(String text) {
    return FilePath.of(text);
  }

  static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }

  static void put(Storage storage, FilePath path, String text) throws IOException {
    try (StagedFile file = storage.stage(path)) {
      file.write(bytes(text), 0);
      file.commit(text.length(), TIME, 0644, true);
    }
  }

  static String get(Storage storage, FilePath path) throws IOException {
    try (ReadableFile file = storage.open(path)) {
      return text(file);
    }
  }

  static String text(ReadableFile file) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(100);
    file.read(buffer, 0);
    return UTF_8.decode(buffer.flip()).toString();
  }

  static List<FilePath> list(Storage storage, String directory) throws IOException {
    List<FilePath> paths = new ArrayList<>();
    try (DirectoryReader reader = storage.list(path(directory))) {
      for (FileInfo info = reader.next(); info != null; info = reader.next()) {
        paths.add(info.path());
      }
    }
    return paths;
  }

  /** Returns the message, having checked that it shows nothing internal. */
  static String assertFails(Code code, Executable action) {
    TransferException failure = assertThrows(TransferException.class, action);
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
    assertThat(failure.getMessage()).contains("; ").doesNotContain("/proc", "\n");
    return failure.getMessage();
  }

  void run(String... command) throws Exception {
    assertThat(new ProcessBuilder(command).directory(root.toFile()).start().waitFor()).isZero();
  }
}
