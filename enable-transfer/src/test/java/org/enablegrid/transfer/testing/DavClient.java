package org.enablegrid.transfer.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.enablegrid.internal.net.Grant;

/** The JDK's HTTP client, trusting a site by its {@code ca.pem}. */
public final class DavClient {
  private final TestSite site;
  private final SSLContext trust;
  private final HttpClient http;
  private final String token;

  public DavClient(TestSite site) throws Exception {
    this.site = site;
    this.trust = trusting(site.state.resolve("ca.pem"));
    this.http =
        HttpClient.newBuilder().sslContext(trust).version(HttpClient.Version.HTTP_1_1).build();
    this.token = site.token().strip();
  }

  private DavClient(DavClient other, String token) {
    this.site = other.site;
    this.trust = other.trust;
    this.http = other.http;
    this.token = token;
  }

  public static SSLContext trusting(Path authority) throws Exception {
    KeyStore anchors = KeyStore.getInstance("PKCS12");
    anchors.load(null, null);
    try (InputStream in = Files.newInputStream(authority)) {
      anchors.setCertificateEntry(
          "ca", CertificateFactory.getInstance("X.509").generateCertificate(in));
    }
    TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
    managers.init(anchors);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, managers.getTrustManagers(), null);
    return context;
  }

  /** An empty token sends none. */
  public DavClient with(String otherToken) {
    return new DavClient(this, otherToken);
  }

  public DavClient allowed(Grant.Scope... scopes) throws IOException {
    return with(site.mint(new Grant("id", "narrow", List.of(scopes), null, false)));
  }

  public String url(String path) {
    return "https://127.0.0.1:" + site.port() + path;
  }

  /** Bodies are text in which each character is a byte. Headers alternate names and values. */
  public HttpResponse<String> send(String method, String path, String body, String... headers)
      throws Exception {
    return send(method, path, HttpRequest.BodyPublishers.ofString(body, ISO_8859_1), headers);
  }

  public HttpResponse<String> send(
      String method, String path, HttpRequest.BodyPublisher body, String... headers)
      throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url(path))).method(method, body);
    if (!token.isEmpty()) {
      request.header("Authorization", "Bearer " + token);
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString(ISO_8859_1));
  }

  public int status(String method, String path, String... headers) throws Exception {
    return send(method, path, "", headers).statusCode();
  }

  /** Sends a request's head on a connection of its own, and leaves the rest to the caller. */
  public Socket begin(String method, String path, String... headerLines) throws IOException {
    Socket socket = trust.getSocketFactory().createSocket("127.0.0.1", site.port());
    socket.setSoTimeout(30_000);
    StringBuilder head = new StringBuilder(method + " " + path + " HTTP/1.1\r\n");
    for (String line : headerLines) {
      head.append(line).append("\r\n");
    }
    head.append("Authorization: Bearer " + token + "\r\n\r\n");
    socket.getOutputStream().write(head.toString().getBytes(ISO_8859_1));
    return socket;
  }
}
