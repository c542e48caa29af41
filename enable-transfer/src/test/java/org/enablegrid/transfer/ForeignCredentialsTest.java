package org.enablegrid.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Security;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.concurrent.CompletableFuture;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.Recorder;
import org.enablegrid.transfer.testing.TestSite;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Credentials and encryption that fail at other projects' servers. Nothing is retried. */
class ForeignCredentialsTest {
  private static final Instant EXPIRY = Instant.parse("2020-02-03T04:05:06Z");

  @TempDir Path directory;

  private TransferException failureOf(String url, Credentials credentials) {
    TransferRequest request =
        TransferRequest.copy(Location.parse(url), Location.of(directory.resolve("copy")))
            .withRetryFor(Duration.ofSeconds(5));
    Recorder heard = new Recorder();
    try (TransferClient client = TransferClient.builder().credentials(credentials).build()) {
      TransferResult result = client.start(request, heard).result().join();
      assertThat(heard.retryDelays).isEmpty();
      assertThat(directory.resolve("copy")).doesNotExist();
      return SiteTest.failureOf(result);
    }
  }

  @Test
  void anExpiredBearerTokenSaysWhoseAndWhen() throws Exception {
    byte[] claims = ("{\"sub\":\"ada\",\"exp\":" + EXPIRY.getEpochSecond() + "}").getBytes(UTF_8);
    String token = "eyJ9." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims) + ".x";
    try (TestSite site = new TestSite(directory)) {
      Credentials credentials =
          Credentials.none().withCaFile(site.state.resolve("ca.pem")).withBearerToken(url -> token);

      assertThat(failureOf("davs://127.0.0.1:" + site.port() + "/f", credentials))
          .hasMessageContaining("of ada expired at " + EXPIRY);
    }
  }

  @Test
  void soDoesAnExpiredProxy() throws Exception {
    Security.addProvider(new BouncyCastleProvider());
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Credentials credentials = Credentials.none().withX509Proxy(expiredProxy());

      assertThat(failureOf("gsiftp://127.0.0.1:" + server.getLocalPort() + "/f", credentials))
          .hasMessageContaining("of CN=ada expired at " + EXPIRY);
    } finally {
      Security.removeProvider("BC");
    }
  }

  private Path expiredProxy() throws Exception {
    KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
    X500Name name = new X500Name("CN=ada");
    Path file = directory.resolve("proxy");
    try (JcaPEMWriter pem = new JcaPEMWriter(Files.newBufferedWriter(file))) {
      pem.writeObject(
          new JcaX509v3CertificateBuilder(
                  name,
                  BigInteger.ONE,
                  Date.from(Instant.EPOCH),
                  Date.from(EXPIRY),
                  name,
                  keys.getPublic())
              .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
      pem.writeObject(new JcaPKCS8Generator(keys.getPrivate(), null));
    }
    return file;
  }

  @Test
  void aWebServerWithoutTlsGetsNoRequest() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      String url = "https://127.0.0.1:" + server.getLocalPort() + "/private-name";
      Credentials credentials = Credentials.none().withBearerToken(to -> "private-token");
      CompletableFuture<TransferException> failure =
          CompletableFuture.supplyAsync(() -> failureOf(url, credentials));

      try (Socket accepted = server.accept()) {
        assertThat(accepted.getInputStream().read()).as("a TLS handshake").isEqualTo(0x16);
        accepted.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
        assertThat(new String(accepted.getInputStream().readAllBytes(), ISO_8859_1))
            .doesNotContain("private");
      }
      assertThat(failure.join()).hasMessageContaining("does not answer with TLS");
    }
  }
}
