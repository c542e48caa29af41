package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeCheckTest {
  @TempDir Path directory;

  private Run check(String config, String... more) throws IOException {
    Files.createDirectories(directory.resolve("data"));
    Files.writeString(directory.resolve("site.conf"), config.replace(';', '\n'));
    List<String> words = new ArrayList<>(List.of("serve", "--check", "--config", "site.conf"));
    words.addAll(List.of(more));
    return Run.of(directory.resolve("home"), words.toArray(String[]::new));
  }

  @Test
  void aValidConfigurationPassesBesideARunningServerAndWritesNothing() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Run run =
          check(
              "root = data;bind = 127.0.0.1;read-only = yes;require-encryption = yes;max-rate = 1Gbit;min-free = 1T;"
                  + "allowed-networks = 127.0.0.0/8, ::1;drain-time = 1m;audit-log = audit;port = "
                  + taken.getLocalPort());

      assertThat(run.succeeds().err()).isEmpty();
    }
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("data", "site.conf");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "read-onyl = yes | 2 | site.conf:1: unknown key",
        "root = missing | 2 | is not a directory",
        "max-rate = 0 | 2 | would move nothing",
        "min-free = 10% | 2 | is not a size",
        "allowed-networks = example.org | 2 | is not a network",
        "allowed-networks = 192.0.2.7/2 | 2 | would stand for all of 192.0.0.0/2",
        "min-free = 200 | 2 | needs a unit",
        "keep-abandoned = 7 | 2 | needs a unit",
        "tests = pong | 2 | pong",
        "congestion-control = cubik | 1 | does not permit the congestion control cubik; choose from",
        "tls-certificate = cert.pem;tls-key = key.pem | 1 | cert.pem",
        "issuer = https://iam.example/ base=/a keys=none.json | 1 | none.json",
        "audit-log = missing/audit | 1 | cannot write the audit log"
      })
  void aMistakeIsNamed(String config, int exitCode, String message) throws IOException {
    check(config).fails(exitCode, message);
  }

  @Test
  void aDamagedKeyFailsAndAConfigurationWithinReachIsWarnedOf() throws IOException {
    assertThat(check("root = .", "--json").succeeds().json().get("/warnings/0"))
        .contains("site.conf lies under the root");

    Files.writeString(Files.createDirectory(directory.resolve("home")).resolve("site.key"), "");
    check("").fails(1, "site.key is damaged");
  }

  @Test
  void theAuditLogIsPrivateAndFollowsARotation() throws IOException {
    Path file = directory.resolve("audit");
    try (AuditFile audit = new AuditFile(file)) {
      audit.open();
      audit.append("first\n");
      Files.move(file, directory.resolve("audit.1"));
      audit.follow();
      audit.append("second\n");
    }

    assertThat(directory.resolve("audit.1")).hasContent("first\n");
    assertThat(file).hasContent("second\n");
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }
}
