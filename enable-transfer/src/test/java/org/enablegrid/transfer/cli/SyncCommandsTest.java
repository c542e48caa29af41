package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.enablegrid.transfer.testing.Trees.make;
import static org.enablegrid.transfer.testing.Trees.paths;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SyncCommandsTest {
  private static final String MD5_OF_A = "0cc175b9c0f1b6a831c399e269772661";

  @TempDir Path directory;
  private Path run;
  private Path out;

  @BeforeEach
  void makeTree() throws IOException {
    run = directory.resolve("run");
    out = directory.resolve("out");
    make(run, "a", "sub/b c");
  }

  private Run egrid(String line) {
    return Run.of(directory.resolve("home"), line.split(" "));
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(directory.resolve(name), text);
  }

  @Test
  void previewsSyncsAndChecksASite() throws IOException {
    try (LocalSite lab = LocalSite.start(directory)) {
      assertThat(egrid("sync run lab:x").succeeds().out()).startsWith("Copied 2 files");
      assertThat(egrid("sync run/ lab:x/").succeeds().out())
          .isEqualTo("2 files already up to date\n");
      assertThat(egrid("check run lab:x").succeeds().out()).isEqualTo("2 files equal\n");
      Files.move(run.resolve("a"), run.resolve("new\nline"));

      assertThat(egrid("sync -n --delete run lab:x").succeeds().out())
          .isEqualTo(
              "delete  a\ncopy    new\\nline\nWould copy 1 file, 1 B, 1 to delete, 1 already up to date\n");
      Run check = egrid("check --json run lab:x");
      assertThat(check.exitCode()).isEqualTo(1);
      assertThat(check.json())
          .containsEntry("/differences/0/outcome", "extra")
          .containsEntry("/differences/1/path", "new\nline")
          .containsEntry("/files_missing", "1");
      assertThat(egrid("sync --delete run lab:x").succeeds().out()).contains(", 1 deleted");
      assertThat(egrid("cp -r --remove-source lab:x/. out").succeeds().out())
          .contains("2 removed from the source");
      assertThat(paths(lab.root())).containsExactly("x", "x/sub");
      egrid("sync --delete lab:x out").fails(1, "2 of the 2 files", "--force");
    }
  }

  @Test
  void aReceiptsFailuresFeedTheNextRunWhateverTheirNames() throws IOException {
    String awkward = "-#%20 \"+&?\n\udcff";
    Files.writeString(run.resolve(OsText.toPath(awkward)), "x");
    Path obstacle = Files.createDirectories(out.resolve(OsText.toPath(awkward)));

    egrid("sync --receipt r run out").fails(3, "is a directory");
    assertThat(Files.readAllLines(directory.resolve("r")))
        .hasSize(3)
        .anyMatch(
            line ->
                line.startsWith(
                    "{\"path\":\"a\",\"outcome\":\"copied\",\"size_bytes\":1,\"digest\":\"sha256:ca978112ca1bbdca"));
    Files.delete(obstacle);
    assertThat(egrid("sync --json --files-from r --receipt r run out").succeeds().json())
        .containsEntry("/files_copied", "1")
        .containsEntry("/files_up_to_date", "0");
    assertThat(obstacle).hasContent("x");
    assertThat(egrid("sync --files-from r run out").succeeds().out())
        .isEqualTo("No files to copy\n");
  }

  @Test
  void theReceiptOfAStoppedRunAsksForAllThatItLeft() throws IOException {
    make(out, "x", "y");
    egrid("sync --delete --receipt r run out").fails(1, "--force");

    assertThat(egrid("sync --files-from r run out").succeeds().out()).startsWith("Copied 2 files");
  }

  @Test
  void aFailureAboveTheListedFilesAsksForThoseAlone() throws IOException {
    make(run, "sub/unlisted", "sub.log");
    make(out, "sub");
    write("list", "sub/b c\nsub.log\n");

    egrid("sync --files-from list --receipt r run out").fails(3, "sub");
    Files.delete(out.resolve("sub"));
    egrid("sync --files-from r --remove-source run out").succeeds();

    assertThat(paths(out)).containsExactly("sub", "sub.log", "sub/b c");
    assertThat(paths(run)).containsExactly("a", "sub", "sub.log", "sub/unlisted");
  }

  @Test
  void aGrowingReceiptIsNeitherCopiedNorDeleted() throws IOException {
    egrid("sync --receipt run/sub/[r* run out").succeeds();
    Files.delete(run.resolve("sub/[r*"));
    assertThat(paths(out)).containsExactly("a", "sub", "sub/b c");

    egrid("sync --delete --receipt out/r run out").succeeds();

    assertThat(Files.readAllLines(out.resolve("r"))).hasSize(2);
  }

  @Test
  void patternsRepeatInEitherParser() throws IOException {
    make(run, "c.log", "d.tmp");
    egrid("sync --exclude *.log --exclude=*.tmp run out").succeeds();
    egrid("cp -rq --exclude *.log --exclude *.tmp run/. out").succeeds();

    assertThat(paths(out)).containsExactly("a", "sub", "sub/b c");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--files-from|\uFEFF./a \r\n\r\n# more\r\nsub/b c",
        "--files-from|a\0sub/b c\0",
        "--files-from|RUN/a\n\"sub/b c\"\n",
        "--manifest|a\ta\nsub/b c\tsub/b c\n",
        "--manifest|a  a  " + MD5_OF_A + "\n\"sub/b c\" \"sub/b c\"\n",
        "--manifest|Source;Destination;MD5\r\na;a;\r\n;;\r\nsub;sub;\r\n",
        "--manifest|sep=,\nnote,to,from\nchecked,a,a\n,sub,sub\n",
        "--manifest|MD5 (a) = " + MD5_OF_A + "\nMD5_OF_B *./sub/b c\n"
      })
  void listsReadAsPeopleSaveThem(String optionAndText) throws IOException {
    make(run, "unlisted");
    String[] parts = optionAndText.split("\\|", -1);
    Files.writeString(run.resolve("sub/b c"), "a");
    write(
        "list",
        parts[1]
            .replace("RUN", run.toString())
            .replace("MD5_OF_B", MD5_OF_A.toUpperCase(Locale.ROOT)));

    egrid("cp " + parts[0] + " list run/. out").succeeds();
    assertThat(paths(out)).containsExactly("a", "sub", "sub/b c");
  }

  @Test
  void verifiesAgainstWhatMd5sumPrints() throws IOException {
    Files.writeString(run.resolve("back\\slash\n"), "a");
    write("sums", "\\" + MD5_OF_A + "  back\\\\slash\\n\n" + MD5_OF_A + "  sub/b c\n");

    egrid("cp -r --verify sums run out").fails(3, "sub/b c has the checksum");
    assertThat(paths(out)).containsExactly("run", "run/a", "run/back\\\\slash\\n", "run/sub");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --files-from list          | a~../b             | list, line 2: '../b' holds '..'
          --files-from list          | {"outcome":"fail   | not a whole line of a receipt
          --manifest list            | a b~c              | line 2: 'c' is not a source, a destination
          --manifest list            | a x~b x            | a also goes to x
          --manifest list            | source,destination | names no files
          --verify list              | 12ab  a            | what md5sum or sha256sum prints
          --verify list              | ~                  | no checksums
          --delete --files-from list | a                  | listing of the whole source
          --delete --remove-source   | ~                  | either delete or remove sources
          --force                    | ~                  | give both or neither
          --include [a               | ~                  | --include: a pattern has [ without ]
          """)
  void aMistakeIsRefusedBeforeAnythingChanges(String options, String list, String expected)
      throws IOException {
    write("list", list.replace('~', '\n'));

    egrid("sync --receipt r " + options + " run out").fails(2, expected);
    assertThat(directory.toFile().list()).doesNotContain("out", "r", "r.part");
  }
}
