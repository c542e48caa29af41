package org.enablegrid.transfer.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import org.enablegrid.transfer.internal.whole.WholeFiles;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException.Code;
import org.junit.jupiter.api.Test;

class SmallFilesTest extends StorageFixture {
  private WholeFiles files() {
    return ((WholeFiles.Provider) storage).wholeFiles();
  }

  private boolean write(String name, String text, int mode, boolean replace) throws IOException {
    FileInfo file = FileInfo.of(path(name), FileInfo.Kind.FILE, text.length(), TIME, mode);
    return files().write(file, bytes(text), replace);
  }

  @Test
  void keepsBytesTimeAndModeWhateverTheUmask() throws IOException {
    for (int mode : new int[] {0644, 0666, 0400, 0755}) {
      assertThat(write("f", "text", mode, true)).isTrue();
      ByteBuffer read = ByteBuffer.allocate(4);
      FileInfo found = files().read(path("f"), read).orElseThrow();
      assertThat(read.flip()).isEqualTo(bytes("text"));
      assertThat(found.mode()).isEqualTo(mode);
      assertThat(found.modified()).isEqualTo(TIME);
    }
    assertThat(root.toFile().list()).containsExactly("f");
  }

  @Test
  void leavesAStagedFileToItsOwner() throws IOException {
    try (Storage other = LocalStorage.open(root);
        StagedFile staged = other.stage(path("f"))) {
      staged.write(bytes("theirs"), 0);
      assertThat(write("f", "ours", 0644, true)).isFalse();
      staged.commit(6, TIME, 0644, true);
    }
    assertThat(get(storage, path("f"))).isEqualTo("theirs");
  }

  @Test
  void leavesNothingBehindWhenTheNameIsTaken() throws IOException {
    put(storage, path("f"), "old");
    assertFails(Code.ALREADY_EXISTS, () -> write("f", "new", 0644, false));
    assertThat(get(storage, path("f"))).isEqualTo("old");
    assertThat(root.toFile().list()).containsExactly("f");
  }

  @Test
  void followsNoLink() throws IOException {
    Files.writeString(outside.resolve("secret"), "secret");
    Files.createSymbolicLink(root.resolve("link"), outside.resolve("secret"));
    Files.createSymbolicLink(root.resolve("door"), outside);
    assertThat(files().read(path("link"), ByteBuffer.allocate(6))).isEmpty();
    assertThat(files().read(path("door/secret"), ByteBuffer.allocate(6))).isEmpty();
    assertFails(Code.INVALID, () -> write("door/secret", "ours", 0644, true));
    assertThat(write("link", "ours", 0644, true)).isTrue();
    assertThat(outside.resolve("secret")).hasContent("secret");
  }
}
