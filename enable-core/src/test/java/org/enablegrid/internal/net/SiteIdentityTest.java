package org.enablegrid.internal.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteIdentityTest {
  @TempDir Path home;

  @Test
  void concurrentFirstStartsAgreeOnOnePrivateKey() throws Exception {
    Path state = home.resolve("state");
    ExecutorService starts = Executors.newCachedThreadPool();
    List<Future<SiteIdentity>> sites =
        starts.invokeAll(Collections.nCopies(4, () -> SiteIdentity.loadOrCreate(state)));
    starts.shutdown();

    for (Future<SiteIdentity> site : sites) {
      Grant grant = site.get().tokens().verify(Files.readString(state.resolve("token")));
      assertThat(grant.allows(Grant.Verb.DELETE, new byte[] {'a'})).isTrue();
    }
    assertThat(state.toFile().list())
        .containsExactlyInAnyOrder("site.key", "token", "ca.pem", "revoked");
    for (String name : List.of("site.key", "token")) {
      assertThat(Files.getPosixFilePermissions(state.resolve(name)))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
  }

  @Test
  void tokenIsKeptForAsLongAsItsKey() throws Exception {
    SiteIdentity.loadOrCreate(home);
    String token = Files.readString(home.resolve("token"));
    Path key = home.resolve("site.key");
    Files.writeString(key, "\uFEFF" + Files.readString(key).replace("\n", "\r\n"));
    SiteIdentity.loadOrCreate(home).tokens().verify(token);
    assertThat(home.resolve("token")).hasContent(token);

    Files.delete(key);
    TokenAuthority successor = SiteIdentity.loadOrCreate(home).tokens();
    assertThat(successor.verify(Files.readString(home.resolve("token"))).label())
        .isEqualTo("owner");
  }

  @ParameterizedTest
  @CsvSource({"egrid-site-key 2,version 2", "egrid-site-key 1,damaged", "'',damaged"})
  void unreadableKeyIsRefusedAndLeftAlone(String line, String message) throws Exception {
    Path key = Files.writeString(home.resolve("site.key"), line + "\n");
    assertThatThrownBy(() -> SiteIdentity.loadOrCreate(home))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(message);
    assertThat(key).hasContent(line + "\n");
  }
}
