package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenTest {
  private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");
  private static final Grant READ_RUNS =
      new Grant(
          "id",
          "ana \"lysis\"",
          List.of(new Grant.Scope("/runs/./é:1/", Set.of(Grant.Verb.READ))),
          NOON,
          false);

  private final AtomicReference<Instant> now = new AtomicReference<>(NOON.minusSeconds(1));
  private final TokenAuthority site = new TokenAuthority(Certificates.newKey(), now::get);
  private final String secret = site.mint(READ_RUNS).secret();

  @Test
  void grantSurvivesAFileSavedAnotherWay() throws Exception {
    Token token = Token.parse("\uFEFF\r\n " + secret + "\r\n\r\n");
    assertThat(site.verify(token.secret())).isEqualTo(READ_RUNS);
    assertThat(token.toString()).doesNotContain(token.signedClaims());
  }

  @Test
  void rememberedTokenStillExpires() throws Exception {
    site.verify(secret);
    now.set(NOON);
    assertThatThrownBy(() -> site.verify(secret))
        .hasMessageContaining("'ana \"lysis\"' expired at 2030-01-01T12:00:00Z");
  }

  @Test
  void refusesWhatTheSiteDidNotSign() {
    Token foreign = SiteIdentity.ephemeral().tokens().mint(Grant.everything("other"));
    String repinned = new Token(Token.parse(secret).pin(), foreign.signedClaims()).secret();

    assertThatThrownBy(() -> site.verify(foreign.secret())).hasMessageContaining("another site");
    assertThatThrownBy(() -> site.verify(repinned)).hasMessageContaining("not signed by this site");
    assertThatThrownBy(() -> site.verify(secret.replace("egrid1", "egrid2")))
        .hasMessageContaining("version 2");
  }

  @Test
  void everyTruncationIsRefusedByTheClientAlready() {
    for (int length = 0; length < secret.length(); length++) {
      String cut = secret.substring(0, length);
      assertThatThrownBy(() -> Token.parse(cut))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("copy the whole line");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "runs/é:1,true",
    "runs/é:1/a,true",
    "runs/é:1/..a,true",
    "runs/é:10,false",
    "runs,false",
    "'',false",
    "runs/é:1/../2,false"
  })
  void scopeCoversWholeComponents(String path, boolean allowed) {
    assertThat(READ_RUNS.allows(Grant.Verb.READ, path.getBytes(UTF_8))).isEqualTo(allowed);
    assertThat(READ_RUNS.allows(Grant.Verb.DELETE, path.getBytes(UTF_8))).isFalse();
  }
}
