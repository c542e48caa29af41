package org.enablegrid.internal.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Every connection goes to loopback; the names are only asked for within TLS. */
@ParameterizedClass(name = "native {0}")
@ValueSource(booleans = {true, false})
class PublicTlsTest {
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  private final SiteIdentity site = SiteIdentity.ephemeral();
  private final Network network;
  @TempDir Path files;

  PublicTlsTest(boolean allowNative) {
    network = new Network("test", allowNative);
  }

  @AfterEach
  void close() {
    network.close();
  }

  @Test
  void itsNamesGetThePublicCertificateAndItsRenewalsWhilePinsGoOnWorking() throws Exception {
    ClientTls first = issue();
    try (Listener listener = new Listener(network, site.tls(network, List.of(), load()));
        ClientTls pinned = ClientTls.pinned(network, site.tokens().mint(Grant.everything("a")))) {
      int port = listener.bind(Wire.ANY_LOOPBACK_PORT).getPort();

      assertThat(accepts(first, "data.grid.example", port)).isTrue();
      assertThat(accepts(first, "data.other.example", port)).isFalse();
      assertThat(accepts(pinned, "data.grid.example", port)).isTrue();

      ClientTls renewed = issue();
      now.set(now.get().plusSeconds(120));
      await().until(() -> accepts(renewed, "data.grid.example", port));
    }
  }

  @Test
  void anExpiredCertificateIsNamed() throws Exception {
    issue();
    try (PublicTls tls = load()) {
      assertThat(tls.lapse()).isEmpty();
      now.set(now.get().plus(Duration.ofDays(3650)));
      assertThat(tls.lapse()).get().asString().contains("chain.pem expired at");
    }
  }

  @Test
  void filesThatDoNotFitAreNamed() throws Exception {
    issue();
    writeKey(Certificates.newKey());
    assertThatThrownBy(this::load).hasMessageContaining("key.pem is not the key of");

    Files.writeString(files.resolve("key.pem"), "");
    assertThatThrownBy(this::load).hasMessageContaining("key.pem holds no private key");

    Files.delete(files.resolve("chain.pem"));
    assertThatThrownBy(this::load).hasMessageContainingAll("cannot read", "chain.pem");
  }

  private PublicTls load() throws IOException {
    return new PublicTls(network, files.resolve("chain.pem"), files.resolve("key.pem"), now::get);
  }

  /** Writes a certificate from a new CA, and returns a client of that CA. */
  private ClientTls issue() throws Exception {
    KeyPair authority = Certificates.newKey();
    KeyPair host = Certificates.newKey();
    X509Certificate[] chain =
        Certificates.chain(authority, host.getPublic(), Set.of("*.Grid.example"), Instant.now());
    String pem = SiteKeyFile.toPem("CERTIFICATE", chain[0].getEncoded());
    Files.writeString(files.resolve("chain.pem"), "\uFEFF" + pem.replace("\n", "\r\n"));
    writeKey(host);
    return ClientTls.trusting(Wire.trusting(Certificates.authority(authority, Instant.now())));
  }

  private void writeKey(KeyPair key) throws IOException {
    Files.writeString(
        files.resolve("key.pem"), SiteKeyFile.toPem("PRIVATE KEY", key.getPrivate().getEncoded()));
  }

  private boolean accepts(ClientTls client, String name, int port) {
    SslHandler handler =
        client.newHandler(network.allocator(), new HostPort(name, port), "http/1.1");
    network.connect(new HostPort("127.0.0.1", port), Wire.TIMEOUT, handler).join();
    return handler.handshakeFuture().awaitUninterruptibly().isSuccess();
  }
}
