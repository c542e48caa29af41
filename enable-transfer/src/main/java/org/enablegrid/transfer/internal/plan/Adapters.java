package org.enablegrid.transfer.internal.plan;

import java.util.function.Function;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.remote.foreign.Adapter;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.internal.remote.gridftp.GridFtpEndpoint;
import org.enablegrid.transfer.internal.remote.http.HttpAdapter;
import org.enablegrid.transfer.internal.remote.ssh.SshEndpoint;
import org.enablegrid.transfer.model.Site;

/** Finds the adapter for a URL's scheme. None is loaded before its first use. */
final class Adapters {
  private Adapters() {}

  /**
   * Opens the server as an endpoint.
   *
   * @param sites opens a site that runs Enable, for an adapter that finds one
   * @throws IllegalArgumentException if there is none, or it lacks an optional library
   */
  static Endpoint open(Remote remote, Function<Site, Endpoint> sites) {
    String scheme = remote.server().getScheme();
    try {
      return of(scheme, sites).open(remote);
    } catch (NoClassDefFoundError e) {
      throw new IllegalArgumentException(
          scheme
              + ":// needs an optional library, the one with "
              + e.getMessage()
              + "; add it to the class path, as docs/other-services.md says",
          e);
    }
  }

  private static Adapter of(String scheme, Function<Site, Endpoint> sites) {
    return switch (scheme) {
      case "http", "https", "dav", "davs" -> new HttpAdapter();
      case "ftp", "gsiftp" -> GridFtpEndpoint::new;
      case "ssh", "sftp" -> remote -> new SshEndpoint(remote, sites);
      default -> throw new IllegalArgumentException(scheme + ":// URLs are not supported");
    };
  }
}
