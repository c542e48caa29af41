package org.enablegrid.transfer.internal.remote.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Security;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Turns {@link Credentials} into what TLS needs. Every method blocks, to read files. */
public final class GridTls {
  private static final String CANL = "eu.eu-emi.security:canl";

  /** The system property by which the JVM's owner lets canl add its security provider. */
  public static final String MAY_ADD_PROVIDER = "org.enablegrid.addBouncyCastle";

  private GridTls() {}

  /** The user's key and its chain, which begins with the key's own certificate. */
  public record Identity(
      PrivateKey key, List<X509Certificate> chain, X509ExtendedKeyManager keyManager) {
    @Override
    public String toString() {
      return chain.get(0).getSubjectX500Principal().getName();
    }
  }

  /** Reads the proxy afresh, if there is one. An expired one fails as {@code UNAUTHENTICATED}. */
  public static Optional<Identity> identity(Credentials credentials) throws TransferException {
    Path file = credentials.x509Proxy().orElse(null);
    if (file == null) {
      return Optional.empty();
    }
    checkProvider("an X.509 proxy");
    Identity identity;
    try {
      identity = Canl.readIdentity(file);
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw unusable("the X.509 proxy " + file, e, "make a new one with voms-proxy-init");
    } catch (NoClassDefFoundError e) {
      throw missing("an X.509 proxy", CANL, e);
    }
    for (X509Certificate certificate : identity.chain()) {
      Instant end = certificate.getNotAfter().toInstant();
      if (end.isBefore(Instant.now())) {
        throw new TransferException(
            TransferException.Code.UNAUTHENTICATED,
            "the X.509 proxy "
                + file
                + " of "
                + identity
                + " expired at "
                + end
                + "; make a new one with voms-proxy-init");
      }
    }
    return Optional.of(identity);
  }

  /**
   * Trusts the CA file, or else the JVM's authorities; and the CA directory, whose authorities may
   * also vouch for proxy certificates. It checks a host's name if the engine's parameters ask that.
   */
  public static X509ExtendedTrustManager trust(Credentials credentials) throws TransferException {
    X509ExtendedTrustManager plain = plainTrust(credentials.caFile().orElse(null));
    Path directory = credentials.caDirectory().orElse(null);
    if (directory == null) {
      return plain;
    }
    if (!Files.isDirectory(directory)) {
      throw unusable(
          "the CA directory " + directory, new NoSuchFileException(""), "check the path");
    }
    checkProvider("a CA directory");
    try {
      return new Canl.DirectoryTrust(directory, plain);
    } catch (NoClassDefFoundError e) {
      throw missing("a CA directory", CANL, e);
    }
  }

  /**
   * canl finds BouncyCastle by name, and registers it for the whole JVM as it loads, unless it is
   * there. That is for the application to decide, so this comes before any use of canl.
   */
  private static void checkProvider(String feature) throws TransferException {
    if (!Boolean.getBoolean(MAY_ADD_PROVIDER) && Security.getProvider("BC") == null) {
      throw new TransferException(
          TransferException.Code.INVALID,
          feature
              + " needs BouncyCastle among the JVM's security providers; call"
              + " Security.addProvider(new BouncyCastleProvider()) first");
    }
  }

  private static X509ExtendedTrustManager plainTrust(@Nullable Path caFile)
      throws TransferException {
    try {
      if (caFile == null) {
        return trustIn(null);
      }
      Collection<? extends Certificate> authorities =
          CertificateFactory.getInstance("X.509").generateCertificates(pemOf(caFile));
      if (authorities.isEmpty()) {
        throw new CertificateException("it holds no certificate");
      }
      return trustIn(authorities);
    } catch (IOException | GeneralSecurityException e) {
      throw unusable(
          caFile == null ? "the JVM's trust store" : "the CA file " + caFile,
          e,
          "give a file of certificates in PEM");
    }
  }

  /** The file without the byte order mark that an editor may have added. */
  static InputStream pemOf(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    byte[] mark = "\uFEFF".getBytes(UTF_8);
    int start = Arrays.equals(Arrays.copyOf(bytes, mark.length), mark) ? mark.length : 0;
    return new ByteArrayInputStream(bytes, start, bytes.length - start);
  }

  /**
   * @param anchors null for the JVM's
   */
  static X509ExtendedTrustManager trustIn(@Nullable Collection<? extends Certificate> anchors)
      throws IOException, GeneralSecurityException {
    KeyStore store = null;
    if (anchors != null) {
      store = KeyStore.getInstance("JKS");
      store.load(null, null);
      for (Certificate anchor : anchors) {
        store.setCertificateEntry(Integer.toString(store.size()), anchor);
      }
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
  }

  /** The failure for an optional library that is not there. */
  public static TransferException missing(String feature, String artifact, LinkageError cause) {
    return new TransferException(
        TransferException.Code.INVALID,
        feature + " needs " + artifact + ", which is optional; add it to the class path",
        cause);
  }

  private static TransferException unusable(String what, Exception cause, String remedy) {
    String reason =
        cause instanceof NoSuchFileException
            ? "it does not exist"
            : cause instanceof AccessDeniedException
                ? "permission denied"
                : Failures.describe(cause);
    return new TransferException(
        TransferException.Code.UNAUTHENTICATED,
        "cannot use " + what + ": " + reason + "; " + remedy,
        cause);
  }
}
