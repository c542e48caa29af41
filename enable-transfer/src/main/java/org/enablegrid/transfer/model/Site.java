package org.enablegrid.transfer.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.Supplier;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Token;

/**
 * A named place that runs a transfer server, and the token that opens it. Immutable. A malformed
 * name or host throws {@link IllegalArgumentException} at once; the token is read only when it is
 * needed.
 */
public final class Site {
  private final String name;
  private final List<String> hosts;
  private final Supplier<String> token;

  private Site(String name, List<String> hosts, Supplier<String> token) {
    if (!isName(name)) {
      throw new IllegalArgumentException(
          "'"
              + FilePath.escape(name.getBytes(UTF_8))
              + "' cannot name a site; use letters, digits, '.', '_' and '-', starting with a letter or digit");
    }
    if (hosts.isEmpty()) {
      throw new IllegalArgumentException("site " + name + " needs a host");
    }
    hosts.forEach(host -> HostPort.parse(host, HostPort.DEFAULT_PORT));
    this.name = name;
    this.hosts = List.copyOf(hosts);
    this.token = token;
  }

  /** A site of one host, given as {@code HOST} or {@code HOST:PORT}. */
  public static Site of(String name, String host, String token) {
    return new Site(name, List.of(host), () -> token);
  }

  /**
   * A site whose hosts share a file system and a site key. The token is asked for at each new
   * session, on a thread that may block, so it can be renewed.
   */
  public static Site of(String name, List<String> hosts, Supplier<String> token) {
    return new Site(name, hosts, token);
  }

  /**
   * Checks that a text has the form of a token. Only its site can tell whether it is valid.
   *
   * @throws IllegalArgumentException if it has not
   */
  public static void checkToken(String token) {
    Token.parse(token);
  }

  static boolean isName(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean alphanumeric = c < 128 && Character.isLetterOrDigit(c);
      if (!alphanumeric && (i == 0 || "._-".indexOf(c) < 0)) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  public String name() {
    return name;
  }

  public List<String> hosts() {
    return hosts;
  }

  /** Gives a secret, and may block. */
  public Supplier<String> token() {
    return token;
  }

  @Override
  public String toString() {
    return name + " (" + String.join(", ", hosts) + ")";
  }
}
