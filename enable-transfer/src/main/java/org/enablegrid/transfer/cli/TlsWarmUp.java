package org.enablegrid.transfer.cli;

import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * Readies the JDK's share of a first handshake on another core, while the command is parsed and the
 * transport starts. In a new JVM it takes as long as those do.
 */
final class TlsWarmUp implements Runnable {
  private TlsWarmUp() {}

  /** Does nothing unless a word could be {@code SITE:path}. */
  static void startFor(String[] words) {
    if (String.join("", words).indexOf(':') >= 0) {
      Thread thread = new Thread(new TlsWarmUp(), "egrid-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }

  @Override
  public void run() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, new TrustManager[0], null);
      context.getSupportedSSLParameters();
      // Making a key runs the arithmetic that will check the server's certificate.
      KeyPairGenerator keys = KeyPairGenerator.getInstance("EC");
      keys.initialize(new ECGenParameterSpec("secp256r1"));
      Signature.getInstance("SHA256withECDSA").initVerify(keys.generateKeyPair().getPublic());
    } catch (GeneralSecurityException reportedAtFirstUse) {
      return;
    }
  }
}
