package org.enablegrid.transfer.internal.remote.block;

import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.util.Locale;
import org.enablegrid.internal.net.ClientTls;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.OutOfReach;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;

/** Says why a site could not be reached, and whether trying again can help. */
final class DialFailures {
  private DialFailures() {}

  static TransferException explain(Site site, HostPort host, Throwable thrown) {
    String where = site.name() + " (" + host + ")";
    if (ClientTls.isUntrusted(thrown)) {
      return new TransferException(
          TransferException.Code.UNAUTHENTICATED,
          where
              + " is not the site that the token is for; check the address, or get a token from that server",
          thrown);
    }
    Throwable cause = thrown;
    while (cause.getCause() != null && !(cause instanceof IOException)) {
      cause = cause.getCause();
    }
    if (cause instanceof WrongProtocolException) {
      return new TransferException(
          TransferException.Code.INCOMPATIBLE,
          where
              + " does not answer with Enable's encrypted protocol; check the port, and that egrid serve runs there",
          cause);
    }
    return OutOfReach.failure(
        site.name(),
        "cannot reach "
            + where
            + ": "
            + reason(cause)
            + "; check the address, the firewall, and that egrid serve runs there",
        cause);
  }

  /** A refusal means that the server is gone, and its sessions with it. */
  static boolean isRefusal(Throwable cause) {
    return reason(cause).contains("refused");
  }

  /** The native transport puts the system call before the reason, and Netty the address after. */
  static String reason(Throwable cause) {
    if (cause instanceof UnknownHostException) {
      return "the name is unknown";
    }
    if (cause instanceof ClosedChannelException) {
      return "the connection was closed";
    }
    String text = Failures.describe(cause);
    int call = text.indexOf(") failed");
    text = call < 0 ? text : text.substring(text.indexOf(':', call) + 1).strip();
    int end = text.indexOf(": ");
    return (end < 0 ? text : text.substring(0, end)).toLowerCase(Locale.ROOT);
  }

  /** The peer speaks TLS, but not the block protocol. */
  static final class WrongProtocolException extends IOException {}
}
