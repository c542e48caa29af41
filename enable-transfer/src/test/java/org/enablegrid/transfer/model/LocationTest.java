package org.enablegrid.transfer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocationTest {
  @ParameterizedTest
  @CsvSource({
    "https://host:8443/a/b%20c, https://host:8443, a/b c, https://host:8443/a/b%20c",
    "HTTPS://host//a b+%23, https://host, a b+#, https://host/a%20b%2B%23",
    "ftp://me:p@ss@[::1]/%ff, ftp://me:p%40ss@[::1], \\xff, ftp://me@[::1]/%FF",
    "davs://my_host/a?authz=x/y, davs://my_host?authz=x/y, a, davs://my_host/a",
    "ssh://me@host, ssh://me@host, ., ssh://me@host/"
  })
  void aUrlHasAServerAndAPathAndShowsNoSecret(String text, URI server, String path, String shown) {
    Location location = Location.parse(text);
    assertThat(location.server()).contains(server);
    assertThat(location.sitePath()).hasToString(path);
    assertThat(location.site()).isEmpty();
    assertThat(location.localPath()).isEmpty();
    assertThat(location).hasToString(shown);
  }

  @ParameterizedTest
  @CsvSource({"cern:run42, run42", "cern:/run42, run42", "cern:a:b, a:b", "cern:, ."})
  void aSitesPathStartsAtItsRoot(String text, String path) {
    assertThat(Location.parse(text).site()).contains("cern");
    assertThat(Location.parse(text).sitePath()).hasToString(path);
  }

  @ParameterizedTest
  @ValueSource(strings = {"./run:7.dat", "/data/run:7", ":a", "my file:2", "../a"})
  void whatCannotNameASiteIsLocal(String text) {
    assertThat(Location.parse(text).localPath()).contains(Path.of(text));
  }

  @ParameterizedTest
  @CsvSource({
    "a, false, false",
    "a., false, false",
    "a/, true, false",
    "a/., true, true",
    "a/.//, true, true",
    ".., true, true",
    "/, true, true",
    "s:a/, true, false",
    "s:a/., true, true",
    "s:, true, true"
  })
  void theEndSaysDirectoryOrContents(String text, boolean directory, boolean contents) {
    assertThat(Location.parse(text).isDirectory()).isEqualTo(directory);
    assertThat(Location.parse(text).isContents()).isEqualTo(contents);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "cern:../a",
        "gopher://localhost/a",
        "https:///a",
        "https://h:0/a",
        "https://h/100%",
        "https://h/a#b",
        "https://h/a/%2e%2e/b"
      })
  void whatIsNoLocationIsRefused(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Location.parse(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"cern:a", "/data/a", "davs://h/a"})
  void aChildLiesBelow(String text) {
    assertThat(Location.parse(text + "/").resolve(FilePath.of("b")))
        .isEqualTo(Location.parse(text + "/b"));
  }
}
