package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.model.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GridCredentialsTest {
  private static final URI SERVER = URI.create("https://se.cern.ch:443");

  @TempDir Path directory;

  private Credentials under(Map<String, String> variables) {
    return GridCredentials.of(new Environment(variables, directory));
  }

  @Test
  void anEmptyVariableGivesWayToAFileHoweverItWasSaved() throws IOException {
    Files.writeString(directory.resolve("token"), "\uFEFFa.b-c\r\n\r\n");

    assertThat(
            under(Map.of("BEARER_TOKEN", " ", "BEARER_TOKEN_FILE", "token")).bearerTokenFor(SERVER))
        .isEqualTo("a.b-c");
    assertThat(
            under(Map.of("BEARER_TOKEN", "first", "BEARER_TOKEN_FILE", "token"))
                .bearerTokenFor(SERVER))
        .isEqualTo("first");
  }

  @Test
  void aMalformedTokenStopsTheSearchAndIsNotShown() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> under(Map.of("BEARER_TOKEN", "secret\nX-Other: 1")).bearerTokenFor(SERVER))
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

  @ParameterizedTest
  @CsvSource({
    ", davs://a.org:443, found",
    ", https://a.org:443, ''",
    "'b.org, CERN.ch', https://se.cern.ch:443, found",
    "cern.ch, davs://notcern.ch:443, ''",
    "a.org:2880, https://a.org:443, ''",
    "*, https://a.org:443, found",
    "'', davs://a.org:443, ''"
  })
  void aTokenThatWasFoundGoesOnlyToStorageOrToListedHosts(String hosts, URI server, String shown)
      throws IOException {
    Files.writeString(
        directory.resolve("bt_u" + Files.getAttribute(directory, "unix:uid")), "found");
    Map<String, String> variables = new HashMap<>(Map.of("XDG_RUNTIME_DIR", directory.toString()));
    if (hosts != null) {
      variables.put("EGRID_TOKEN_HOSTS", hosts);
    }

    assertThat(under(variables).bearerTokenFor(server)).isEqualTo(shown);
  }

  @Test
  void theListAlsoHoldsForATokenThatWasGiven() {
    Credentials credentials = under(Map.of("BEARER_TOKEN", "given", "EGRID_TOKEN_HOSTS", "a.org"));

    assertThat(credentials.bearerTokenFor(SERVER)).isEmpty();
  }
}
