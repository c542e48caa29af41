package org.enablegrid.transfer.internal.remote.foreign;

import java.net.InetSocketAddress;
import java.util.Map;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.TransferException;

/**
 * How a client, or a server that acts for one, may approach foreign servers.
 *
 * @param headers added to HTTP requests, and as secret as a token
 * @param requiresChecksum whether a file fails if an HTTP server has no checksum to compare
 */
public record Access(
    Credentials credentials, Map<String, String> headers, boolean requiresChecksum, Guard guard) {
  /** Vets every address before it is dialled, those of redirects and data channels too. */
  public interface Guard {
    /**
     * May block.
     *
     * @param address resolved, and named as the URL names it
     */
    void vet(InetSocketAddress address) throws TransferException;
  }

  /** For a user's own client, which may dial anything. */
  public static Access of(Credentials credentials) {
    return new Access(credentials, Map.of(), false, address -> {});
  }

  @Override
  public String toString() {
    return "access to foreign servers";
  }
}
