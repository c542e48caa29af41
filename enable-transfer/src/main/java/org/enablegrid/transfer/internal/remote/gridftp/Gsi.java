package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.remote.foreign.GridTls;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Authenticates both ends of a control channel by their certificates, and encrypts it. */
final class Gsi {
  /** Some servers in use offer TLS 1.3, and then fail to delegate over it. */
  static final String PROTOCOL = "TLSv1.2";

  private static final byte[] DELEGATE = {'D'};
  private static final byte[] DO_NOT_DELEGATE = {'0'};

  private final Credentials credentials;
  private final HostPort server;
  private @Nullable TrustManager trust;

  Gsi(Credentials credentials, HostPort server) {
    this.credentials = credentials;
    this.server = server;
  }

  /** Read afresh for each session, as it may be renewed while a transfer runs. */
  GridTls.Identity user() throws TransferException {
    return GridTls.identity(credentials)
        .orElseThrow(
            () ->
                failure(
                    "gsiftp needs an X.509 proxy; make one with voms-proxy-init, or name it in X509_USER_PROXY",
                    null));
  }

  /** Returns the means to encrypt data connections, if they were asked for. */
  @Nullable DataTls authenticate(ControlChannel control, GridTls.Identity user, boolean delegate)
      throws IOException {
    Reply offer = control.ask(new Command("AUTH GSSAPI"));
    if (offer.code() != 334) {
      throw failure(
          server + " does not speak GSI (" + offer + "); check the port, or use ftp://", null);
    }
    try {
      GsiContext context = new GsiContext(newEngine(user));
      checkName(context.shakeHands(token -> swap(control, token)));
      byte[] request =
          context.unwrap(swap(control, context.wrap(delegate ? DELEGATE : DO_NOT_DELEGATE)));
      DataTls data = delegate ? DataTls.delegate(user, request) : null;
      if (data != null) {
        context.unwrap(swap(control, context.wrap(data.delegatedCertificate())));
      }
      control.protect(context);
      return data;
    } catch (SSLException | GeneralSecurityException e) {
      throw failure(
          "cannot trust "
              + server
              + ": "
              + Failures.describe(e)
              + "; check the host's name, and that X509_CERT_DIR holds its authority",
          e);
    }
  }

  private SSLEngine newEngine(GridTls.Identity user) throws IOException, GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(new KeyManager[] {user.keyManager()}, new TrustManager[] {trust()}, null);
    SSLEngine engine = context.createSSLEngine();
    engine.setEnabledProtocols(new String[] {PROTOCOL});
    return engine;
  }

  private synchronized TrustManager trust() throws TransferException {
    if (trust == null) {
      trust = GridTls.trust(credentials);
    }
    return trust;
  }

  private void checkName(X509Certificate certificate) throws CertificateException {
    List<String> names = HostNames.of(certificate);
    if (names.stream().noneMatch(name -> HostNames.matches(name, server.host()))) {
      throw new CertificateException(
          "its certificate is for " + Reply.shown(String.join(", ", names)));
    }
  }

  private byte[] swap(ControlChannel control, byte[] token) throws IOException {
    Reply reply = control.ask(new Command("ADAT " + Base64.getEncoder().encodeToString(token)));
    if (reply.isRefusal()) {
      throw failure(
          server + " refused the proxy (" + reply + "); check that the site trusts your authority",
          null);
    }
    String[] sides = reply.text().split("ADAT=", 2);
    return sides.length == 2 ? ControlChannel.decode(sides[1]) : new byte[0];
  }

  private static TransferException failure(String message, @Nullable Exception cause) {
    return new TransferException(TransferException.Code.UNAUTHENTICATED, message, cause);
  }
}
