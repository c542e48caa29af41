package org.enablegrid.transfer.internal.remote.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A script stands in for ssh. The testbed has the real one. */
class SshTest {
  @TempDir Path directory;

  private void assertFails(String script, String url, String message) throws IOException {
    Path ssh = Files.writeString(directory.resolve("ssh"), script);
    assertFails(
        Credentials.none().withSsh(List.of("sh", ssh.toString()), "~/it's egrid"), url, message);
  }

  private static void assertFails(Credentials credentials, String url, String message) {
    try (TransferClient client = TransferClient.builder().credentials(credentials).build()) {
      assertThatThrownBy(() -> client.stat(Location.parse(url))).hasMessageContaining(message);
    }
  }

  @Test
  void theRemoteShellSeesOnlyTheQuotedProgram() throws IOException {
    Path line = directory.resolve("line");
    String script =
        "case $* in *ssh-serve) echo \"$*\" > " + line + ";; esac; echo down >&2; exit 255";

    assertFails(script, "ssh://me@far:2222/a;b", "(down)");

    assertThat(Files.readString(line))
        .startsWith("-l me -p 2222 ")
        .endsWith(" -- far './it'\\''s egrid' ssh-serve\n");
  }

  @ParameterizedTest
  @CsvSource({
    "ssh://me:secret@far/a, takes no password",
    "ssh://-oBad@far/a, may hold only",
    "ssh://a%3Bb@far/a, may hold only",
    "ssh://far/a?b, %3F"
  })
  void anUnfitUrlStartsNothing(String url, String message) throws IOException {
    assertFails("touch " + directory.resolve("ran"), url, message);
    assertThat(directory.resolve("ran")).doesNotExist();
  }

  @Test
  void onlyTheLoginsAfterTheFirstHaveATimeLimit() throws IOException {
    Path logins = directory.resolve("logins");
    // The second login is refused, which ends the retries.
    String script =
        """
        cd "${0%/*}"
        if [ -e logins ]; then echo Permission denied >&2; fi
        echo "$*" >> logins
        exit 255
        """;
    Path ssh = Files.writeString(directory.resolve("ssh"), script);
    Credentials credentials = Credentials.none().withSsh(List.of("sh", ssh.toString()), "egrid");
    Location target = Location.of(directory.resolve("a"));

    try (TransferClient client = TransferClient.builder().credentials(credentials).build()) {
      client
          .start(
              TransferRequest.copy(Location.parse("sftp://far/a"), target)
                  .withRetryFor(Duration.ofSeconds(30)))
          .result()
          .join();
    }

    assertThat(Files.readAllLines(logins))
        .map(line -> line.contains(" -oConnectTimeout=30 "))
        .containsExactly(false, true);
  }

  @Test
  void aVeryLongLineComesInPiecesThatLackNothing() throws IOException {
    String line = "0123456789".repeat(2000);
    InputStream in = new ByteArrayInputStream((line + "\nnext").getBytes(StandardCharsets.UTF_8));

    assertThat(SshProcess.readLine(in) + SshProcess.readLine(in)).isEqualTo(line);
    assertThat(SshProcess.readLine(in)).isEqualTo("next");
    assertThat(SshProcess.readLine(in)).isNull();
  }

  @Test
  void aLibraryMustAllowSsh() {
    assertFails(Credentials.none(), "ssh://far/a", "Credentials.withSsh");
  }

  @Test
  void aTalkativeLoginScriptIsNamed() throws IOException {
    assertFails(
        "echo Welcome; exec cat > /dev/null", "sftp://far/a", "login scripts print nothing");
  }

  @Test
  void aWindowGrowsUntilAnswersQueue() {
    SftpWindow window = new SftpWindow();
    for (int piece = 0; piece < 4; piece++) {
      window.sent(32_768);
      window.answered(32_768, 100_000_000);
    }
    assertThat(window.freeBytes()).isEqualTo(256 << 10);

    window.sent(32_768);
    window.answered(32_768, 300_000_000);
    assertThat(window.freeBytes()).isEqualTo(240 << 10);
  }
}
