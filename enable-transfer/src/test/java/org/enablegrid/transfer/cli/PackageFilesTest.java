package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PackageFilesTest {
  @TempDir static Path share;

  @BeforeAll
  static void write() throws IOException {
    PackageFiles.main(new String[] {share.toString()});
  }

  @ParameterizedTest
  @EnumSource
  void everyCommandAndOptionHasItsManPageAndCompletes(Commands command) throws IOException {
    String name = "egrid-" + command.title().replace(' ', '-');
    List<String> options = command.create().syntax().options().stream().map(Option::name).toList();

    assertThat(page("egrid")).contains(name + " (1)");
    assertThat(page(name)).contains(options);
    assertThat(completions(command.title() + " --")).containsAll(options);
  }

  @Test
  void commandsCompleteWordByWord() throws IOException {
    assertThat(completions("che")).containsExactly("check", "checksum");
    assertThat(completions("site re")).containsExactly("remove", "resume");
    assertThat(completions("trace ex")).containsExactly("export");
  }

  @Test
  void textIsNeverMarkup() {
    assertThat(ManPages.line(".so \\fB'-")).isEqualTo("\\&.so \\efB\\(aq\\-\n");
  }

  private static String page(String name) throws IOException {
    return Files.readString(share.resolve("man/man1/" + name + ".1")).replace("\\-", "-");
  }

  private static List<String> completions(String line) throws IOException {
    String script =
        """
        source "$1"
        read -ra COMP_WORDS <<< "$2"
        COMP_LINE=$2 COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_egrid
        printf '%s\\n' "${COMPREPLY[@]}"
        """;
    Process bash =
        new ProcessBuilder(
                "bash",
                "-c",
                script,
                "bash",
                share + "/bash-completion/completions/egrid",
                "egrid " + line)
            .redirectErrorStream(true)
            .start();
    try (BufferedReader words = bash.inputReader()) {
      return words.lines().toList();
    }
  }
}
