package org.enablegrid.transfer;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.transfer.testing.TestSite.there;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a server refuses, and what a client refuses to take for its site. */
class AccessTest extends SiteTest {
  private TransferException download(TransferClient with, String path) {
    TransferRequest request =
        TransferRequest.copy(there(path), site.here("out/")).withRetryFor(Duration.ofMinutes(5));
    return failureOf(with.start(request).result().join());
  }

  private TransferClient clientWith(Instant expiry, Grant.Scope... scopes) throws IOException {
    return site.client(
        site.port(), site.mint(new Grant("id", "ada", List.of(scopes), expiry, false)));
  }

  @Test
  void aForgedTokenOpensNothing() throws IOException {
    Trees.write(site.root.resolve("f"), 10);
    String token = site.token().strip();
    int inSignature = token.length() - 10;
    char other = token.charAt(inSignature) == 'A' ? 'B' : 'A';
    String forged = token.substring(0, inSignature) + other + token.substring(inSignature + 1);

    assertThat(download(site.client(site.port(), forged), "f").code())
        .isEqualTo(Code.UNAUTHENTICATED);
    assertThat(site.local).isEmptyDirectory();
  }

  @Test
  void anotherSitesServerIsNotTrusted(@TempDir Path other) throws Exception {
    try (TestSite impostor = new TestSite(other)) {
      TransferException failure = download(site.client(impostor.port(), site.token()), "f");

      assertThat(failure.code()).isEqualTo(Code.UNAUTHENTICATED);
      assertThat(failure).hasMessageContaining("is not the site that the token is for");
    }
  }

  @Test
  void anExpiredTokenSaysWhoseAndWhenWithoutRetries() throws IOException {
    TransferException failure =
        download(
            clientWith(
                Instant.parse("2020-02-03T04:05:06Z"),
                new Grant.Scope("", Set.of(Grant.Verb.READ))),
            "f");

    assertThat(failure.code()).isEqualTo(Code.UNAUTHENTICATED);
    assertThat(failure).hasMessageContainingAll("ada", "2020-02-03");
  }

  @Test
  void aTokenAllowsOnlyItsVerbsOnItsPaths() throws IOException {
    Trees.write(site.root.resolve("public-not/f"), 10);
    Path kept = Trees.write(site.root.resolve("inbox/kept"), 10);
    Trees.write(site.local.resolve("f"), 20);
    TransferClient narrow =
        clientWith(
            null,
            new Grant.Scope("public", Set.of(Grant.Verb.READ)),
            new Grant.Scope("inbox", Set.of(Grant.Verb.CREATE)));
    Function<String, TransferResult> upload =
        to -> narrow.start(TransferRequest.copy(site.here("f"), there(to))).result().join();

    upload.apply("inbox/new").orThrow();

    assertThat(
            List.of(
                download(narrow, "public-not/f"),
                download(narrow, "inbox/new"),
                failureOf(upload.apply("public/")),
                failureOf(upload.apply("inbox/kept")),
                catchThrowableOfType(
                    TransferException.class, () -> narrow.delete(there("inbox/kept"), false))))
        .extracting(TransferException::code)
        .containsOnly(Code.PERMISSION_DENIED);
    assertThat(kept).hasSize(10);
  }

  @Test
  void theServersOwnKeysAreNeverServed() throws IOException {
    Trees.write(site.root.resolve("f"), 10);

    run(TransferRequest.copy(there("/"), site.here("all"))).orThrow();

    assertThat(Trees.names(site.local.resolve("all"))).containsExactly("f");
    assertThat(download(client, ".state/token").code()).isEqualTo(Code.PERMISSION_DENIED);
    assertThat(run(TransferRequest.copy(site.here("all/f"), there(".state/token"))).succeeded())
        .isFalse();
  }

  @Test
  void aLinkLeadsNowhereOutsideTheRoot(@TempDir Path outside) throws IOException {
    Trees.write(outside.resolve("secret"), 10);
    Files.createSymbolicLink(site.root.resolve("door"), outside);
    Trees.write(site.local.resolve("f"), 10);

    assertThat(download(client, "door/secret")).hasMessageContaining("link");
    assertThat(run(TransferRequest.copy(site.here("f"), there("door/f"))).succeeded()).isFalse();
    assertThatThrownBy(() -> there("../local")).hasMessageContaining("'..'");
    assertThat(Trees.names(outside)).containsExactly("secret");
  }

  @Test
  void aPeerWithoutEncryptionGetsAnErrorAndNoToken() throws Exception {
    try (ServerSocket plain = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Transfer transfer =
          site.client(plain.getLocalPort(), site.token())
              .start(TransferRequest.copy(there("f"), site.here("")));
      try (Socket accepted = plain.accept()) {
        accepted.getOutputStream().write("220 plain FTP, at your service\r\n".getBytes(UTF_8));

        assertThat(new String(accepted.getInputStream().readAllBytes(), US_ASCII))
            .doesNotContain(site.token().substring(0, 20));
      }
      assertThat(failureOf(transfer.result().join())).hasMessageContaining("encrypted protocol");
    }
  }

  @ParameterizedTest
  @CsvSource({"ada, CREATE, true", "bob, CREATE, false", "bob, READ, true"})
  void anUnfinishedUploadIsTakenUpOnlyByItsTokenOrOneThatMayReadIt(
      String id, Grant.Verb also, boolean resumes) throws IOException {
    Path file = Trees.write(site.local.resolve("f"), 8_000_000);
    TransferRequest upload = TransferRequest.copy(site.here("f"), there("f"));
    TransferClient ada = uploader("ada", Grant.Verb.CREATE);
    Transfer first = ada.start(upload.withLimitBytesPerSecond(1_000_000));
    await().until(() -> first.progress().bytesDone() > 0);
    ada.close();
    site.stop();
    site.start();

    TransferResult second = uploader(id, also).start(upload).result().join().orThrow();

    assertThat(second.totals().bytesResumed() > 0).isEqualTo(resumes);
    assertThat(site.root.resolve("f")).hasSameBinaryContentAs(file);
  }

  private TransferClient uploader(String id, Grant.Verb also) throws IOException {
    Grant.Scope scope = new Grant.Scope("", EnumSet.of(Grant.Verb.CREATE, also));
    return site.client(site.port(), site.mint(new Grant(id, id, List.of(scope), null, false)));
  }
}
