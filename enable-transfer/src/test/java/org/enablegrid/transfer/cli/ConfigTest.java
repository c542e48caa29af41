package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.enablegrid.Enable;
import org.enablegrid.transfer.TransferServer;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TokenIssuer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
  private static final String CLEAN =
      """
      # The data server
      root = "/data/run #7"  # quoted, for the #
      port = 7272

      file-mode = 0664
      congestion-control = bbr, cubic
      max-buffer = 16MiB
      """;

  @TempDir Path directory;

  private Config read(byte[] content) throws IOException {
    return Config.read(
        Files.write(directory.resolve("config"), content), Run.environment(directory));
  }

  @Test
  void readsTheSameHoweverItWasSaved() throws IOException {
    List<byte[]> forms =
        List.of(
            CLEAN.getBytes(UTF_8),
            CLEAN.getBytes(UTF_16),
            CLEAN.getBytes(UTF_16LE),
            ("\uFEFF" + CLEAN.replace("\n", "\r\n")).getBytes(UTF_8),
            CLEAN.replace('\n', '\r').strip().getBytes(UTF_8),
            CLEAN.replace(" = ", "=").replace("\n", " \n\t").getBytes(UTF_8),
            CLEAN.replace(" = ", "\u00A0=\u00A0").getBytes(UTF_8),
            CLEAN.replace("file-mode", "FILE_MODE").replace("bbr,", "BBR").getBytes(UTF_8),
            CLEAN.replace("server", "café").getBytes(ISO_8859_1));
    for (byte[] form : forms) {
      Config config = read(form);

      assertThat(config.get(Setting.ROOT)).hasValue(Path.of("/data/run #7"));
      assertThat(config.get(Setting.PORT)).hasValue(7272);
      assertThat(config.get(Setting.FILE_MODE)).hasValue(0664);
      assertThat(config.get(Setting.CONGESTION_CONTROL)).hasValue(List.of("bbr", "cubic"));
      assertThat(config.get(Setting.MAX_BUFFER)).hasValue(16 << 20);
      assertThat(config.get(Setting.BIND)).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      prot = 1                  | unknown key 'prot'; the nearest is 'port'
      maxbuffer = 1M            | unknown key 'maxbuffer'; the nearest is 'max-buffer'
      port = 2                  | port has another value on line 1
      root /data                | expected 'key = value'
      root =   # none           | root has no value
      root = "/data             | a value that starts with a quote must end with one
      file-mode = 0668          | file-mode: '0668' is not a file's mode
      issuer = https://a.example | issuer: give one URL and its directory
          issuer = http://a base=/  | issuer: 'http://a' is not an https URL
          max-buffer = 16           | max-buffer: '16' is less than 4KiB
      monitor = a perod=1h      | monitor: 'perod' is not one of tests, period; did you mean 'period'?
          override = ::1 rtt=1ms rtt=2ms | override: rtt is given twice
          congestion-control = a/b  | congestion-control: 'a/b' is not a list
      """)
  void aMistakeNamesItsFileAndLine(String line, String expected) {
    assertThatThrownBy(() -> read(("port = 1\r\n\r\n" + line).getBytes(UTF_8)))
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith(directory.resolve("config") + ":3: " + expected);
  }

  @ParameterizedTest
  @CsvSource({
    "tests = pnig, ping",
    "monitor = 192.0.2.1 tests=hop, hops",
    "aggregate = subent 24, subnet"
  })
  void aMisspeltValueGivesItsLineAndTheNearestName(String line, String nearest) {
    assertThatThrownBy(() -> AdviceKeys.settings(read(("\n" + line).getBytes(UTF_8))))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("config:2: ")
        .hasMessageEndingWith("did you mean '" + nearest + "'?");
  }

  @Test
  void aMisspeltAdviceServerGivesItsLineAndTheNearestSite() throws IOException {
    SiteStore sites = new SiteStore(Run.environment(directory));
    sites.put(Site.of("cern", "192.0.2.1", "token"));
    Config config = read("advice-server = cren".getBytes(UTF_8));

    assertThatThrownBy(() -> AdviceKeys.addServers(Enable.builder(), config, sites))
        .hasMessageEndingWith(
            "config:1: advice-server: there is no site 'cren'; did you mean 'cern'?");
  }

  @Test
  void aBadValueCannotDriveTheTerminal() {
    assertThatThrownBy(() -> read("allow = a\033[2J".getBytes(UTF_8)))
        .hasMessageContaining("'a?[2J' is not a network");
  }

  @Test
  void aPathStartsFromTheFileOrTheUsersHome() throws IOException {
    Config config = read(new byte[0]);

    assertThat(config.resolve(Path.of("data"))).isEqualTo(directory.resolve("data"));
    assertThat(config.resolve(Path.of("~/data"))).hasToString("/home/user/data");
  }

  @Test
  void anIssuersLineGivesItsTerms() throws IOException {
    String line = "issuer = https://a.example/ BASE = /cms audience=https://b:1, c third-party=Yes";

    TokenIssuer issuer = read(line.getBytes(UTF_8)).get(WebDavKeys.ISSUER).orElseThrow();

    assertThat(issuer.url()).isEqualTo("https://a.example/");
    assertThat(issuer.basePath()).hasToString("cms");
    assertThat(issuer.audiences()).containsExactly("https://b:1", "c");
    assertThat(issuer.thirdPartyCopy()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"tls-key = k, give tls-certificate too", "host-names = a:1, 'a:1'"})
  void aServerChecksItsCertificateKeys(String line, String expected) {
    assertThatThrownBy(() -> WebDavKeys.apply(read(line.getBytes(UTF_8)), TransferServer.builder()))
        .hasMessageContainingAll("config:1:", expected);
  }

  @Test
  void anEndlessFileIsRefused() {
    Run.of(directory, "serve", "--config", "/dev/zero").fails(1, "/dev/zero", "larger than 1 MiB");
  }

  @Test
  void theManualListsEveryKey() throws IOException {
    String commands = Files.readString(Path.of("../docs/commands.md"));
    assertThat(commands + Files.readString(Path.of("../docs/site.md")))
        .contains(Setting.ALL.stream().map(setting -> "`" + setting.key() + "`").toList());
  }
}
