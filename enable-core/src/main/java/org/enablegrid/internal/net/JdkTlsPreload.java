package org.enablegrid.internal.net;

import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * Initialises the JDK's TLS classes on a thread of their own. Netty does that even when BoringSSL
 * is used, and in a new JVM it takes about as long as starting the transport, so the two overlap.
 * No Netty class is touched here: two threads that initialise those could deadlock.
 */
final class JdkTlsPreload implements Runnable {
  private JdkTlsPreload() {}

  /** Once the classes are ready, a further call costs only a thread that ends at once. */
  static void start() {
    Thread thread = new Thread(new JdkTlsPreload(), "enable-tls-preload");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void run() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[0], new TrustManager[0], null);
      context.createSSLEngine();
      CertificateFactory.getInstance("X.509");
    } catch (GeneralSecurityException reportedAtFirstUse) {
      return;
    }
  }
}
