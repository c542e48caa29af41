package org.enablegrid.transfer.internal.plan;

import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.remote.foreign.Adapter;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.internal.remote.gridftp.GridFtpEndpoint;

/** Finds the adapter for a URL's scheme. None is loaded before its first use. */
final class Adapters {
  private Adapters() {}

  /**
   * @throws IllegalArgumentException if there is none, or it lacks an optional library
   */
  static Endpoint open(Remote remote) {
    String scheme = remote.server().getScheme();
    try {
      return of(scheme).open(remote);
    } catch (NoClassDefFoundError e) {
      throw new IllegalArgumentException(
          scheme
              + ":// needs an optional library, the one with "
              + e.getMessage()
              + "; add it to the class path, as docs/other-services.md says",
          e);
    }
  }

  private static Adapter of(String scheme) {
    switch (scheme) {
      case "http", "https", "dav", "davs" -> throw unsupported(scheme);

      case "ftp", "gsiftp" -> {
        return GridFtpEndpoint::new;
      }

      case "ssh", "sftp" -> throw unsupported(scheme);

      default -> throw unsupported(scheme);
    }
  }

  private static IllegalArgumentException unsupported(String scheme) {
    return new IllegalArgumentException(scheme + ":// URLs are not supported");
  }
}
