package org.enablegrid.internal.util;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Optional;

/** Works with addresses without sending a packet, not even to a name server. */
public final class Addresses {
  private Addresses() {}

  /** Reads a numeric address. A name gives nothing. */
  public static Optional<InetAddress> literal(String text) {
    if (text.indexOf(':') >= 0) {
      try {
        // In brackets, the JDK refuses a malformed address instead of looking it up as a name.
        return Optional.of(InetAddress.getByName(text.startsWith("[") ? text : "[" + text + "]"));
      } catch (UnknownHostException e) {
        return Optional.empty();
      }
    }
    String[] parts = text.split("\\.", -1);
    if (parts.length != 4) {
      return Optional.empty();
    }
    byte[] bytes = new byte[4];
    for (int i = 0; i < 4; i++) {
      if (!isSmallNumber(parts[i]) || Integer.parseInt(parts[i]) > 255) {
        return Optional.empty();
      }
      bytes[i] = (byte) Integer.parseInt(parts[i]);
    }
    return Optional.of(of(bytes));
  }

  /** Reads a numeric address, or throws {@link IllegalArgumentException}. */
  public static InetAddress parse(String text) {
    Optional<InetAddress> address = literal(text);
    if (address.isEmpty()) {
      throw new IllegalArgumentException("'" + text + "' is not a numeric address");
    }
    return address.get();
  }

  /** Returns whether the text is one to three ASCII digits. */
  public static boolean isSmallNumber(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty() && text.length() <= 3;
  }

  /** Returns the address of 4 or 16 bytes. */
  public static InetAddress of(byte[] bytes) {
    try {
      return InetAddress.getByAddress(bytes);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("an address has 4 or 16 bytes, not " + bytes.length, e);
    }
  }

  /** Returns the address that this host sends from, or throws if it has no route. */
  public static InetAddress localToward(InetAddress remote) throws IOException {
    // Connecting a datagram socket only consults the routing table.
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(new InetSocketAddress(remote, 9));
      return socket.getLocalAddress();
    }
  }
}
