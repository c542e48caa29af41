package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.model.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GridCredentialsTest {
  @TempDir Path directory;

  private Credentials under(Map<String, String> variables) {
    return GridCredentials.of(new Environment(variables, directory));
  }

  @Test
  void anEmptyVariableGivesWayToAFileHoweverItWasSaved() throws IOException {
    Files.writeString(directory.resolve("token"), "\uFEFFa.b-c\r\n\r\n");

    assertThat(under(Map.of("BEARER_TOKEN", " ", "BEARER_TOKEN_FILE", "token")).bearerToken().get())
        .isEqualTo("a.b-c");
    assertThat(
            under(Map.of("BEARER_TOKEN", "first", "BEARER_TOKEN_FILE", "token"))
                .bearerToken()
                .get())
        .isEqualTo("first");
  }

  @Test
  void aMalformedTokenStopsTheSearchAndIsNotShown() {
    assertThatIllegalArgumentException()
        .isThrownBy(under(Map.of("BEARER_TOKEN", "secret\nX-Other: 1")).bearerToken()::get)
        .withMessageContaining("BEARER_TOKEN")
        .withMessageNotContaining("secret");
  }

  @ParameterizedTest
  @CsvSource({
    "https://a.org, true",
    "https://cern.ch, false",
    "https://EOS.cern.ch, false",
    "https://notcern.ch, true",
    "https://[::1], false",
    "http://a.org, false"
  })
  void proxiesAreChosenBySchemeAndDomain(URI url, boolean proxied) {
    Credentials credentials =
        under(Map.of("HTTPS_PROXY", "gate:3128", "no_proxy", ".cern.ch, ::1"));

    assertThat(credentials.httpProxyFor(url))
        .isEqualTo(Optional.of(URI.create("http://gate:3128")).filter(any -> proxied));
  }
}
