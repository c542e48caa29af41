package org.enablegrid.transfer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilePathTest {
  @ParameterizedTest
  @CsvSource({"/a//b/, a/b", "./a/./b, a/b", "/, .", "'', .", ".../..a/a.., .../..a/a.."})
  void slashesAndDotsChangeNothing(String given, String clean) {
    assertThat(FilePath.of(given)).hasToString(clean);
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "../a", "a/..", "a//../b", "a\0b"})
  void cannotLeaveItsRoot(String path) {
    assertThatIllegalArgumentException().isThrownBy(() -> FilePath.of(path));
  }

  @Test
  void cannotGrowPastTheLimit() {
    FilePath longest = FilePath.of("x".repeat(FilePath.MAX_BYTES));

    assertThat(longest.resolve(FilePath.ROOT)).isEqualTo(longest);
    assertThatIllegalArgumentException().isThrownBy(() -> longest.resolve(FilePath.of("y")));
  }

  @Test
  void ancestryGoesByWholeNames() {
    FilePath path = FilePath.of("run42/a");

    assertThat(List.of("", "run42", "run42/a"))
        .allMatch(above -> path.startsWith(FilePath.of(above)));
    assertThat(List.of("run4", "run42/a/b", "a"))
        .noneMatch(other -> path.startsWith(FilePath.of(other)));
  }

  @Test
  void anyBytesSplitJoinAndPrintOnOneLine() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 500; round++) {
      byte[] bytes = new byte[random.nextInt(20)];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) (random.nextInt(5) == 0 ? '/' : random.nextInt(1, 256));
      }
      FilePath path = FilePath.of(bytes);

      assertThat(path.parent().resolve(path.name())).isEqualTo(path);
      assertThat(path.toString().chars()).noneMatch(Character::isISOControl);
    }
  }

  @Test
  void escapesWhatATerminalWouldObey() {
    byte[] name = {'a', '\\', '\n', 0x1b, (byte) 0xff, (byte) 0xc3, (byte) 0xa9};

    assertThat(FilePath.escape(name)).isEqualTo("a\\\\\\n\\x1b\\xffé");
  }
}
