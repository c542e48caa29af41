package org.enablegrid.transfer.internal.remote.gridftp;

import io.netty.util.NetUtil;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;

/**
 * Matches a host's certificate to its name. Older grid certificates have only a common name, with a
 * service before the host, which HTTPS's rules refuse. The DNS is never asked.
 */
final class HostNames {
  private static final int DNS_NAME = 2;
  private static final int IP_ADDRESS = 7;

  private HostNames() {}

  static List<String> of(X509Certificate certificate) throws CertificateException {
    List<String> names = new ArrayList<>();
    Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
    for (List<?> name : alternatives == null ? List.<List<?>>of() : alternatives) {
      if (name.get(0) instanceof Integer kind && (kind == DNS_NAME || kind == IP_ADDRESS)) {
        names.add(String.valueOf(name.get(1)));
      }
    }
    return names.isEmpty() ? ofSubject(certificate.getSubjectX500Principal().getName()) : names;
  }

  /** Only the last common name counts, so a proxy cannot pass for its issuer's host. */
  static List<String> ofSubject(String subject) throws CertificateException {
    try {
      List<String> names = List.of();
      for (Rdn part : new LdapName(subject).getRdns()) {
        if (part.getType().equalsIgnoreCase("CN")) {
          names = List.of(part.getValue().toString().replaceFirst("^(host|ftp)/", ""));
        }
      }
      return names;
    } catch (InvalidNameException e) {
      throw new CertificateException("its subject is malformed", e);
    }
  }

  static boolean matches(String name, String host) {
    if (NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host)) {
      return Arrays.equals(
          NetUtil.createByteArrayFromIpAddressString(name),
          NetUtil.createByteArrayFromIpAddressString(host));
    }
    int dot = host.indexOf('.');
    return name.equalsIgnoreCase(host)
        || (dot > 0 && name.equalsIgnoreCase("*" + host.substring(dot)));
  }
}
