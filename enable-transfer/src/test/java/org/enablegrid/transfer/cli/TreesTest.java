package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreesTest {
  @TempDir Path directory;

  private Path tree(String name) throws IOException {
    Path tree = Files.createDirectories(directory.resolve(name).resolve("sub")).getParent();
    Files.setLastModifiedTime(
        Files.writeString(tree.resolve("sub/file"), "abc"), FileTime.fromMillis(0));
    Files.createSymbolicLink(tree.resolve("link"), Path.of("sub"));
    return tree;
  }

  @ParameterizedTest
  @ValueSource(strings = {"content", "time", "mode", "its target", "the names"})
  void findsEachKindOfDifference(String what) throws IOException {
    Path original = tree("original");
    Path copy = tree("copy");
    assertThat(Trees.compare(original, copy, () -> false)).isEqualTo(2);

    Path file = copy.resolve("sub/file");
    switch (what) {
      case "content" ->
          Files.setLastModifiedTime(Files.writeString(file, "abd"), FileTime.fromMillis(0));
      case "time" -> Files.setLastModifiedTime(file, FileTime.fromMillis(5000));
      case "mode" ->
          Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
      case "its target" -> {
        Files.delete(copy.resolve("link"));
        Files.createSymbolicLink(copy.resolve("link"), Path.of("other"));
      }
      default -> Files.createFile(copy.resolve("sub/extra"));
    }

    assertThatThrownBy(() -> Trees.compare(original, copy, () -> false))
        .hasMessageContaining("differs from its original in " + what);
  }

  @Test
  void deletesNothingThroughALink() throws IOException {
    Path kept = tree("kept");
    Path doomed = tree("doomed");
    Files.createSymbolicLink(doomed.resolve("out"), kept);

    Trees.delete(doomed);

    assertThat(doomed).doesNotExist();
    assertThat(kept.resolve("sub/file")).hasContent("abc");
  }
}
