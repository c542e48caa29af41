package org.enablegrid.internal.net;

import org.jspecify.annotations.Nullable;

/** A host's name or address, without brackets, and a TCP port. */
public record HostPort(String host, int port) {
  public static final int DEFAULT_PORT = 7171;

  private static final int MAX_PORT = 65_535;
  private static final int MAX_HOST_LENGTH = 255;
  private static final String REMEDY = "; write HOST, HOST:PORT or [IPV6]:PORT";

  public HostPort {
    if (host.isEmpty() || host.length() > MAX_HOST_LENGTH || !hasOnlyHostCharacters(host)) {
      throw new IllegalArgumentException("'" + host + "' is not a host's name or address" + REMEDY);
    }
    if (port < 1 || port > MAX_PORT) {
      throw badPort(Integer.toString(port));
    }
  }

  /**
   * Reads {@code h}, {@code h:1}, {@code ::1}, {@code [::1]} or {@code [::1]:1}.
   *
   * @throws IllegalArgumentException if the text is none of these
   */
  public static HostPort parse(String text, int defaultPort) {
    String address = text.strip();
    int colon = address.lastIndexOf(':');
    if (address.startsWith("[") && address.endsWith("]")) {
      return new HostPort(address.substring(1, address.length() - 1), defaultPort);
    }
    if (address.startsWith("[") && address.startsWith("]:", colon - 1)) {
      return new HostPort(address.substring(1, colon - 1), parsePort(address.substring(colon + 1)));
    }
    if (colon < 0 || colon != address.indexOf(':')) {
      return new HostPort(address, defaultPort);
    }
    if (address.contains("/")) {
      throw new IllegalArgumentException("'" + address + "' is a URL or a path" + REMEDY);
    }
    return new HostPort(address.substring(0, colon), parsePort(address.substring(colon + 1)));
  }

  // A record's generated equals and hashCode cost tens of milliseconds at their first use.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HostPort that && port == that.port && host.equals(that.host);
  }

  @Override
  public int hashCode() {
    return 31 * host.hashCode() + port;
  }

  @Override
  public String toString() {
    return (host.indexOf(':') < 0 ? host : "[" + host + "]") + ":" + port;
  }

  private static int parsePort(String digits) {
    try {
      return Integer.parseInt(digits);
    } catch (NumberFormatException e) {
      throw badPort(digits);
    }
  }

  private static IllegalArgumentException badPort(String port) {
    return new IllegalArgumentException(
        "'" + port + "' is not a port; use a number from 1 to 65535");
  }

  private static boolean hasOnlyHostCharacters(String host) {
    for (int i = 0; i < host.length(); i++) {
      char c = host.charAt(i);
      if (!Character.isLetterOrDigit(c) && ".-_:%".indexOf(c) < 0) {
        return false;
      }
    }
    return host.charAt(0) != '-';
  }
}
