package org.enablegrid.transfer.internal.remote.foreign;

import eu.emi.security.authn.x509.CrlCheckingMode;
import eu.emi.security.authn.x509.NamespaceCheckingMode;
import eu.emi.security.authn.x509.OCSPCheckingMode;
import eu.emi.security.authn.x509.OCSPParametes;
import eu.emi.security.authn.x509.ProxySupport;
import eu.emi.security.authn.x509.RevocationParameters;
import eu.emi.security.authn.x509.ValidationResult;
import eu.emi.security.authn.x509.impl.OpensslCertChainValidator;
import eu.emi.security.authn.x509.impl.PEMCredential;
import eu.emi.security.authn.x509.impl.ValidatorParams;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.security.auth.x500.X500Principal;

/** All use of canl, which is optional and slow to load. */
final class Canl {
  private Canl() {}

  static GridTls.Identity readIdentity(Path file) throws IOException, GeneralSecurityException {
    PEMCredential credential = new PEMCredential(GridTls.pemOf(file), (char[]) null);
    return new GridTls.Identity(
        credential.getKey(), List.of(credential.getCertificateChain()), credential.getKeyManager());
  }

  /**
   * Judges the chains that lead to a directory's authorities, and leaves the others to another
   * manager. So a certificate that the directory revokes gets no second opinion.
   */
  static final class DirectoryTrust extends X509ExtendedTrustManager {
    /** The lazy validator starts no thread, and reads a file again when it is this old. */
    private static final long REREAD_MILLIS = 600_000;

    private final OpensslCertChainValidator validator;
    private final X509ExtendedTrustManager others;
    private final Set<X500Principal> authorities = new HashSet<>();

    DirectoryTrust(Path directory, X509ExtendedTrustManager others) {
      RevocationParameters revocation =
          new RevocationParameters(
              CrlCheckingMode.IF_VALID, new OCSPParametes(OCSPCheckingMode.IGNORE));
      this.validator =
          new OpensslCertChainValidator(
              directory.toString(),
              /* openssl1Mode= */ true,
              NamespaceCheckingMode.EUGRIDPMA_GLOBUS,
              REREAD_MILLIS,
              new ValidatorParams(revocation, ProxySupport.ALLOW),
              /* lazyMode= */ true);
      this.others = others;
      for (X509Certificate authority : validator.getTrustedIssuers()) {
        authorities.add(authority.getSubjectX500Principal());
      }
    }

    /** The manager with the last word. For a valid grid chain, that is left the host's name. */
    private X509ExtendedTrustManager judge(X509Certificate[] chain) throws CertificateException {
      if (Arrays.stream(chain)
          .noneMatch(link -> authorities.contains(link.getIssuerX500Principal()))) {
        return others;
      }
      ValidationResult result = validator.validate(chain);
      if (!result.isValid()) {
        throw new CertificateException(result.getErrors().get(0).getMessage());
      }
      try {
        return GridTls.trustIn(List.of(chain[0]));
      } catch (IOException | GeneralSecurityException e) {
        throw new CertificateException(e);
      }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      judge(chain).checkServerTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      judge(chain).checkServerTrusted(chain, type, engine);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      judge(chain).checkServerTrusted(chain, type, socket);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      judge(chain).checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      judge(chain).checkClientTrusted(chain, type, engine);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      judge(chain).checkClientTrusted(chain, type, socket);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return validator.getTrustedIssuers();
    }
  }
}
