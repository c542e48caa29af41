package org.enablegrid.transfer.internal.names;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          *.tmp,      a/b.tmp,      true
          *.tmp,      b.tmp/inside, true
          *.tmp,      b.tmpx,       false
          /a,         b/a,          false
          ./a,        a/b,          true
          a/*.c,      x/a/b.c,      true
          a/*.c,      a/x/b.c,      false
          a/**/b,     a/b,          true
          a/**/b,     a/x/y/b,      true
          tmp/,       tmp,          false
          tmp/,       tmp/x,        true
          run?[0-4],  runé3,        true
          run[!0-4],  run3,         false
          \\*,        a,            false
          \\*,        *,            true
          """)
  void coversAFile(String pattern, String path, boolean expected) {
    assertThat(Glob.of(pattern).covers(path.split("/"), false)).isEqualTo(expected);
  }

  @Test
  void manyStarsTakeNoExponentialTime() {
    assertThat(Glob.of("*a".repeat(100) + "b").covers(new String[] {"a".repeat(255)}, false))
        .isFalse();
  }
}
