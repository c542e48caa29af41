package org.enablegrid.transfer.internal.remote.gridftp;

import eu.emi.security.authn.x509.proxy.ProxyGenerator;
import eu.emi.security.authn.x509.proxy.ProxyRequestOptions;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.enablegrid.transfer.internal.remote.foreign.GridTls;

/**
 * Encrypts data connections (DCAU A, PROT P). A server needs a proxy of the user for them, which it
 * gets by delegation. That very certificate is then the only one that a data connection may show.
 */
final class DataTls {
  private static final int PROXY_SECONDS = 12 * 3600;

  private final X509Certificate delegated;
  private final SSLContext context;

  private DataTls(GridTls.Identity user, X509Certificate delegated)
      throws GeneralSecurityException {
    this.delegated = delegated;
    this.context = SSLContext.getInstance("TLS");
    context.init(
        new KeyManager[] {user.keyManager()}, new TrustManager[] {new OwnProxy(delegated)}, null);
  }

  /** Signs a server's request for a limited proxy, which can move files but start no job. */
  static DataTls delegate(GridTls.Identity user, byte[] request)
      throws IOException, GeneralSecurityException {
    ProxyRequestOptions options =
        new ProxyRequestOptions(
            user.chain().toArray(X509Certificate[]::new), new PKCS10CertificationRequest(request));
    options.setLimited(true);
    options.setLifetime(PROXY_SECONDS);
    return new DataTls(user, ProxyGenerator.generate(options, user.key())[0]);
  }

  byte[] delegatedCertificate() throws CertificateException {
    return delegated.getEncoded();
  }

  /** Runs the handshake, in which whoever dialled is the client. */
  Socket secure(Socket socket, boolean dialled) throws IOException {
    SSLSocket tls =
        (SSLSocket) context.getSocketFactory().createSocket(socket, null, socket.getPort(), true);
    tls.setUseClientMode(dialled);
    tls.setNeedClientAuth(true);
    tls.setEnabledProtocols(new String[] {Gsi.PROTOCOL});
    tls.startHandshake();
    return tls;
  }

  /** Trusts one proxy, and those that it has signed, as for the nodes of a striped server. */
  private record OwnProxy(X509Certificate delegated) implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      int depth = Arrays.asList(chain).indexOf(delegated);
      if (depth < 0) {
        throw new CertificateException("a data connection does not hold this session's proxy");
      }
      try {
        for (int i = 0; i < depth; i++) {
          chain[i].verify(chain[i + 1].getPublicKey());
        }
      } catch (GeneralSecurityException forged) {
        throw new CertificateException(forged);
      }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
