package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.enablegrid.Enable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** The configuration, wrap.conf and a site's file. */
class ConfigFuzzTest {
  @TempDir static Path directory;

  private interface Reading {
    void run() throws IOException;
  }

  static Stream<byte[]> seeds() {
    return Stream.concat(
        Stream.of(
                "root = \"~/a #1\" # b\nport = 1\nfile-mode = 0664\nmax-buffer = 1.5MiB\n",
                "ssh-ports = 1-2\ndial-networks = 192.0.2.0/24, ::1\ncongestion-control = bbr\n",
                "monitor = a:1, [::1] tests=ping,hops period=1h\naggregate = subnet 24 /64\n",
                "override = 192.0.2.0/24 rtt=180ms bottleneck=45Mbit buffer=2M streams=4\n",
                "cache-age = 4h\npassive = yes\nmax-probe-rate = 1MB/s\nwebhook = http://a/b\n",
                "issuer = https://a.example/ base=/cms audience=b keys=c third-party=no\n",
                "tool = a\nhost = url ftp\nmax-streams = 4\nstreams = -p {streams} unless -q\n",
                "version = 1\nhosts = a:1, [::1]:2\ntoken = t\n")
            .map(text -> text.getBytes(UTF_8)),
        Stream.of("port = 1\r\n".getBytes(UTF_16)));
  }

  @MethodSource("seeds")
  @FuzzTest
  void isAppliedOrRefusedInOneLineThatNamesTheFile(byte[] input) throws IOException {
    Environment environment = Run.environment(directory);
    Path sites = Files.createDirectories(environment.stateDirectory().resolve("sites"));
    Path file = Files.write(sites.resolve("a.site"), input);
    attempt(file, () -> apply(Config.read(file, environment)));
    attempt(file, () -> WrapTable.read(file));
    attempt(file, () -> new SiteStore(environment).find("a"));
  }

  private static void apply(Config config) throws IOException {
    // That key would have any file of this host read.
    if (config.get(AdviceKeys.ROUTED_PREFIXES).isEmpty()) {
      AdviceKeys.settings(config);
      AdviceKeys.configure(Enable.builder(), config);
    }
  }

  private static void attempt(Path file, Reading reading) {
    try {
      reading.run();
    } catch (UsageException | IOException refused) {
      String message = Failures.describe(refused);
      assertThat(message).contains(file.toString());
      assertThat(message.chars().anyMatch(Character::isISOControl)).as(message).isFalse();
    }
  }
}
