package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.InstantSource;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** Tokens, the scopes of issuers' tokens, and the site's key. */
class TokenFuzzTest {
  private static final KeyPair KEY = Certificates.newKey();
  private static final TokenAuthority SITE = new TokenAuthority(KEY, InstantSource.system());
  private static final Grant ISSUED = Grant.everything("fuzz");

  @TempDir static Path directory;

  static Stream<byte[]> seeds() {
    return Stream.of(
            SITE.mint(ISSUED).secret(),
            "openid storage.read:/a%20b storage.create:/c/d write:/",
            SiteKeyFile.format(KEY))
        .map(text -> text.getBytes(UTF_8));
  }

  @MethodSource("seeds")
  @FuzzTest
  void grantsOnlyWhatWasSignedAndNeverLeavesTheBase(byte[] input) throws IOException {
    String text = new String(input, UTF_8);
    try {
      assertThat(SITE.verify(text)).isEqualTo(ISSUED);
    } catch (TokenException refused) {
      assertThat(refused.getMessage()).contains("; ");
    }
    try {
      for (Grant.Scope scope : StorageScopes.parse(text, "base")) {
        assertThat("/" + scope.path() + "/").startsWith("/base/").doesNotContain("/../");
      }
    } catch (IllegalArgumentException refused) {
      assertThat(refused.getMessage()).isNotBlank();
    }
    if (text.contains("key")) {
      Path file = Files.write(directory.resolve("site-key"), input);
      try {
        assertThat(SiteKeyFile.read(file).getPublic().getAlgorithm()).isEqualTo("EC");
      } catch (IOException refused) {
        assertThat(refused.getMessage()).contains(file.toString());
      }
    }
  }
}
