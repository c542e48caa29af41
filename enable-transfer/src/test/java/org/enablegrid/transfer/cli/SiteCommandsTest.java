package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteCommandsTest {
  @TempDir Path directory;
  private LocalSite lab;

  @BeforeEach
  void start() throws IOException {
    lab = LocalSite.start(directory);
  }

  @AfterEach
  void stop() {
    lab.close();
  }

  private Run add(String name, String hosts) {
    return lab.egrid("site", "add", name, hosts, "--token-file", "server/token");
  }

  @Test
  void addsListsReplacesAndRemoves() throws IOException {
    assertThat(add("cern", "localhost").succeeds().out()).startsWith("Added");
    assertThat(add("cern", "localhost:1,[::1]:2").succeeds().out()).startsWith("Replaced");

    assertThat(lab.egrid("site", "list").out())
        .isEqualTo("cern  localhost:1,[::1]:2\nlab   " + lab.host() + "\n");
    assertThat(lab.egrid("site", "list", "--json").json())
        .containsEntry("/sites/0/hosts/1", "[::1]:2")
        .hasSize(5);
    assertThat(Files.getPosixFilePermissions(lab.home().resolve("sites/cern.site")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    lab.egrid("ls", "cren:").fails(2, "did you mean 'cern'?");
    lab.egrid("ls", "me@cern:/data").fails(2, "write ssh://USER@HOST/PATH");
    lab.egrid("site", "remove", "cern").succeeds();
    lab.egrid("site", "remove", "cern").fails(2, "no site is named 'cern'");
  }

  @Test
  void concurrentAddsLoseNothing() {
    IntStream.range(0, 16)
        .mapToObj(
            i ->
                CompletableFuture.supplyAsync(
                    () -> add("s" + i / 2, "localhost"), task -> new Thread(task).start()))
        .toList()
        .forEach(run -> run.join().succeeds());

    assertThat(lab.egrid("site", "list").succeeds().out()).hasLineCount(9);
    assertThat(lab.home().resolve("sites").toFile().list()).hasSize(9);
  }

  @Test
  void aTokenSurvivesMailAndWindows() throws IOException {
    String token = Files.readString(lab.token()).strip();
    String folded = "\uFEFF\r\n" + token.substring(0, 50) + "\r\n  " + token.substring(50) + "\r\n";

    Run.of(
            lab.home(),
            new Interruption(),
            folded,
            "site",
            "add",
            "b",
            lab.host(),
            "--token-file",
            "-")
        .succeeds();

    lab.egrid("ls", "b:").succeeds();
  }

  @Test
  void refusesBadInputWithoutShowingTheToken() throws IOException {
    String token = Files.readString(lab.token()).strip();
    Files.writeString(directory.resolve("notes"), "hello");

    add("../up", "localhost").fails(2, "cannot name a site");
    add("a", "localhost:port").fails(2, "port");
    lab.egrid("site", "add", "a", "localhost", "--token-file", "notes").fails(2, "notes", "token");
    lab.egrid("site", "add", "a", "localhost", "--token-file", "none").fails(1, "no such file");
    assertThat(
            lab.egrid("site", "add", "a", "localhost", "--token-file", token)
                .fails(2, "name of a file")
                .err())
        .doesNotContain(token);
    assertThat(lab.egrid("site", "list").out()).hasLineCount(1);
  }

  @Test
  void aNewerFileIsRefusedAndLeftAlone() throws IOException {
    Path file = Files.writeString(lab.home().resolve("sites/new.site"), "version = 2\n[other]\n");

    lab.egrid("ls", "new:").fails(1, "new.site has version '2'");
    add("new", "localhost").fails(1, "version '2'");
    lab.egrid("site", "remove", "new").fails(1, "version '2'");
    assertThat(lab.egrid("site", "list").fails(3, "version '2'").out()).startsWith("lab");
    assertThat(file).hasContent("version = 2\n[other]\n");
  }

  @Test
  void aDamagedFileCanBeReplaced() throws IOException {
    Files.writeString(lab.home().resolve("sites/lab.site"), "vers");

    lab.egrid("ls", "lab:").fails(1, "damaged", "egrid site add lab");
    add("lab", lab.host()).succeeds();
    lab.egrid("ls", "lab:").succeeds();
  }
}
