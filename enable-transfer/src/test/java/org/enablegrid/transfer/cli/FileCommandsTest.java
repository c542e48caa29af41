package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCommandsTest {
  @TempDir Path directory;
  private LocalSite lab;
  private Path run;

  @BeforeEach
  void start() throws IOException {
    lab = LocalSite.start(directory);
    run = Files.createDirectories(directory.resolve("run/sub")).getParent();
    Files.writeString(run.resolve("a"), "abc");
    Files.writeString(run.resolve("sub/new\nline"), "12345");
  }

  @AfterEach
  void stop() {
    lab.close();
  }

  @Test
  void copiesATreeBothWaysAndSaysWhenNothingIsLeft() throws IOException {
    assertThat(lab.egrid("cp", "-r", "run", "lab:").succeeds().out())
        .startsWith("Copied 2 files, 8 B in ")
        .contains("B/s", "stream", "buffers")
        .hasLineCount(1);
    assertThat(lab.egrid("cp", "-r", "run/", "lab:/").succeeds().out())
        .isEqualTo("2 files already up to date\n");
    assertThat(lab.egrid("cp", "-rq", "lab:run/.", "back")).isEqualTo(new Run(0, "", ""));
    assertThat(Trees.compare(run, directory.resolve("back"), () -> false)).isEqualTo(2);
  }

  @Test
  void namesEachFailureAndCarriesOn() throws IOException {
    Run partly = lab.egrid("cp", "--json", "run/a", "gone\033", "lab:in/").fails(3, "gone\\x1b");

    assertThat(partly.json())
        .containsEntry("/files_copied", "1")
        .containsEntry("/failures/0/source", directory + "/gone\033")
        .containsEntry("/failures/0/error/code", "not_found");
    assertThat(lab.root().resolve("in/a")).hasContent("abc");
    lab.egrid("cp", "run", "lab:").fails(1, "run", "directory");
  }

  @Test
  void namesASpecialFileAndSucceeds() throws Exception {
    assertThat(new ProcessBuilder("mkfifo", run + "/pipe").start().waitFor()).isZero();

    Run copy = lab.egrid("cp", "-r", "run", "lab:").succeeds();

    assertThat(copy.err()).contains("run/pipe: skipped");
    assertThat(copy.out()).contains("1 special skipped");
  }

  @Test
  void keepsAnExistingFileWhenAsked() throws IOException {
    Path existing = Files.writeString(lab.root().resolve("a"), "older");

    assertThat(lab.egrid("cp", "--if-exists", "skip", "run/a", "lab:").succeeds().out())
        .contains("1 existing kept");
    lab.egrid("cp", "--if-exists", "fail", "run/a", "lab:").fails(1, "exists");
    assertThat(existing).hasContent("older");
  }

  @Test
  void copiesWithAHomeThatCannotBeWritten() throws IOException {
    // Modes do not stop root, but a directory in the cache's place stops anyone.
    Files.createDirectories(lab.home().resolve("paths.json/taken"));
    Path impossible = Files.createFile(directory.resolve("file"));

    assertThat(lab.egrid("cp", "run/a", "lab:").succeeds().err()).isEmpty();
    Run.of(impossible, "cp", "run/a", "run:7.dat/").fails(2, "./run:7.dat");
    Run.of(impossible, "cp", "run/a", "./run:7.dat").succeeds();
    assertThat(directory.resolve("run:7.dat")).hasContent("abc");
  }

  @Test
  void anUnreachableSiteIsOneSentence() {
    lab.close();

    lab.egrid("cp", "run/a", "lab:").fails(1, "lab");
  }

  @Test
  void makesListsAndRemoves() throws IOException {
    lab.egrid("mkdir", "lab:x/y", "lab:b").succeeds();
    lab.egrid("cp", "-r", "--chmod", "0640", "run/.", "lab:x").succeeds();

    assertThat(lab.egrid("ls", "-r", "lab:x").out()).isEqualTo("a\nsub\nsub/new\\nline\ny\n");
    assertThat(lab.egrid("ls", "-l", "lab:x/a").out()).matches("-rw-r----- +3 \\S+Z a\n");
    assertThat(lab.egrid("ls", "--json", "lab:x/sub").json())
        .containsEntry("/entries/0/path", "new\nline")
        .containsEntry("/entries/0/size_bytes", "5")
        .containsEntry("/entries/0/mode", "0640");
    assertThat(lab.egrid("ls", "--json", "lab:none").fails(1, "none").json())
        .containsEntry("/error/code", "not_found");

    lab.egrid("rm", "-r", "lab:").fails(1, "never removed");
    lab.egrid("rm", "lab:x").fails(1, "x");
    lab.egrid("rm", "lab:x/a", "lab:none").fails(3, "none");
    lab.egrid("rm", "-rf", "lab:x", "lab:none").succeeds();
    assertThat(lab.egrid("ls", "lab:").out()).isEqualTo("b\n");
  }

  @Test
  void printsChecksumsAsSha256sumDoes() throws IOException {
    lab.egrid("cp", "run/a", "lab:").succeeds();

    assertThat(lab.egrid("checksum", "lab:a").out())
        .isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  lab:a\n");
    assertThat(lab.egrid("checksum", "-a", "MD5", "run/sub/new\nline").out())
        .isEqualTo("\\827ccb0eea8a706c4c34a16891f84e7b  run/sub/new\\nline\n");
    assertThat(lab.egrid("checksum", "--json", "--algorithm", "adler32", "lab:a").json())
        .containsEntry("/results/0/checksum", "024d0127");
  }

  @Test
  void advisesOnASite() throws IOException {
    assertThat(lab.egrid("advise", "lab", "--direction", "send", "--json").succeeds().json())
        .containsKeys("/buffer_bytes", "/streams", "/source", "/age_s", "/reason");
    assertThat(lab.egrid("advise", lab.host()).succeeds().out()).contains("stream", "Why");
  }

  @Test
  void theDemoVerifiesAndLeavesNothing() throws IOException {
    assertThat(lab.egrid("demo", "run", "--json").succeeds().json())
        .containsEntry("/replication/files_copied", "6")
        .containsEntry("/download/bytes_moved", "8")
        .containsEntry("/files_verified", "2")
        .containsKey("/advice/streams");

    Interruption interruption = new Interruption();
    interruption.request();
    Run.of(lab.home(), interruption, "", "demo", "run").fails(1, "interrupted");
    assertThat(directory.toFile().list()).noneMatch(name -> name.startsWith("egrid-demo"));
  }

  @Test
  void aFailureNamesItsSiteOnce() {
    assertThat(lab.egrid("checksum", "lab:gone").fails(1, "lab:gone").err())
        .containsOnlyOnce("lab:");
  }
}
