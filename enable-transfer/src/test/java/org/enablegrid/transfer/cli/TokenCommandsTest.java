package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenCommandsTest {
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

  private Run token(String line) {
    return Run.of(directory.resolve("server"), ("token " + line).split(" "));
  }

  /** Has the client use a new token, and returns it. */
  private String hold(String options) {
    String secret = token("create " + options).succeeds().out();
    Run.of(
            lab.home(),
            new Interruption(),
            secret,
            "site",
            "add",
            "lab",
            lab.host(),
            "--token-file",
            "-")
        .succeeds();
    return secret.strip();
  }

  @ParameterizedTest
  @CsvSource({
    "--read /in, 0111",
    "--create in/, 1011",
    "--overwrite in, 1001",
    "--write other --write in, 1000",
    "--read in --delete in, 0110",
    "--write inside --read i, 1111",
    "--expires 1h, 0000"
  })
  void eachOptionAllowsItsOwnWork(String options, String exitCodes) throws IOException {
    Files.writeString(Files.createDirectory(lab.root().resolve("in")).resolve("old"), "old");
    Files.writeString(directory.resolve("new"), "newer");
    hold(options);

    assertThat(
            Stream.of("cp lab:in/old got", "cp new lab:in/", "cp new lab:in/old", "rm lab:in/old")
                .map(line -> Integer.toString(lab.egrid(line.split(" ")).exitCode()))
                .collect(Collectors.joining()))
        .isEqualTo(exitCodes);
  }

  @Test
  void aPathThatTheRunningServerLacksIsWarnedOfOnce() throws IOException {
    Environment server = Run.environment(directory.resolve("server"));
    Files.createDirectory(lab.root().resolve("runs"));
    ServedRoot.note(Optional.of(lab.root()), server);

    assertThat(token("create --read /runs --write /rnus --metrics").succeeds().err())
        .containsOnlyOnce("does not exist")
        .contains("/rnus does not exist under the root, " + lab.root());

    ServedRoot.note(Optional.empty(), server);
    assertThat(token("create --write /rnus").succeeds().err()).doesNotContain("does not exist");
  }

  @Test
  void aTokenForMetricsReadsPathsButNoFileAndChangesNothing() {
    hold("--metrics");

    lab.egrid("paths", "--site", "lab").succeeds();
    lab.egrid("ls", "lab:").fails(1, "may not");
    lab.egrid("monitor", "remove", "--site", "lab", "127.0.0.1").fails(1, "may only read");
  }

  @Test
  void theListHasTermsAndNoFileHasTheSecret() throws IOException {
    String secret = hold("--label ada --read runs --create in --dial-out --expires 7d");

    Map<String, String> json = token("list --json").succeeds().json();

    assertThat(json)
        .containsEntry("/tokens/0/label", "ada")
        .containsEntry("/tokens/0/read/0", "/runs")
        .containsEntry("/tokens/0/dial_out", "true")
        .containsEntry("/tokens/0/state", "valid")
        .containsEntry("/tokens/1/label", "owner");
    assertThat(
            Duration.between(Instant.now(), Instant.parse(json.get("/tokens/0/expires"))).toHours())
        .isBetween(167L, 168L);
    assertThat(token("list").out()).contains("ada  read /runs, create /in, dial-out  expires 2");
    Path record = directory.resolve("server/tokens/" + json.get("/tokens/0/id"));
    assertThat(record).content().doesNotContain(secret.substring(secret.lastIndexOf('.')));
    assertThat(Files.getPosixFilePermissions(record))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    Files.writeString(record, "egrid-token-record 2\n");
    token("list").fails(1, "version 2");
    Files.writeString(record, "");
    assertThat(token("list").succeeds().out()).contains("owner").doesNotContain("ada");
    token("revoke " + json.get("/tokens/0/id")).succeeds();
    await().untilAsserted(() -> lab.egrid("ls", "lab:runs").fails(1, "has been revoked"));
    token("revoke owner").succeeds();
  }

  @Test
  void revokingTheOwnersTokenReplacesIt() throws IOException {
    token("revoke owner").succeeds();

    await().untilAsserted(() -> lab.egrid("ls", "lab:").fails(1, "has been revoked"));
    lab.egrid("site", "add", "lab", lab.host(), "--token-file", "server/token").succeeds();
    lab.egrid("ls", "lab:").succeeds();
    assertThat(token("list --json").json().values()).containsOnlyOnce("revoked", "valid");
  }

  @Test
  void aMistakeRevokesAndCreatesNothing() throws IOException {
    String secret = hold("--read a");
    String id = token("create --read b --json").json().get("/id");

    token("revoke guest").fails(2, "names 2 tokens");
    assertThat(token("revoke " + secret).fails(2, "no token has").err()).doesNotContain("egrid1");
    token("create --read=").fails(2, "--read");
    token("create --read ../x").fails(2, "'..'");
    token("create --expires 0").fails(2, "under a second");
    token("create --label a\nb").fails(2, "one line");
    lab.egrid("token", "create").fails(1, "holds no site's key");
    assertThat(token("list").out()).hasLineCount(3).doesNotContain("revoked");
    assertThat(token("revoke " + id.substring(0, 8)).succeeds().out()).contains(id);
    assertThat(token("revoke " + UUID.randomUUID()).succeeds().err()).contains("another stripe");
  }
}
