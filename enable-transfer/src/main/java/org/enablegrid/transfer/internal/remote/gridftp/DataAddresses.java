package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The addresses of data connections, as RFC 959, RFC 2428 and GFD.20 write them. */
final class DataAddresses {
  private static final Pattern SIX_BYTES = Pattern.compile("(?<!\\d)(\\d{1,3},){5}\\d{1,3}(?!\\d)");
  private static final Pattern EXTENDED = Pattern.compile("\\|[12]?\\|[^|]*\\|(\\d{1,5})\\|");
  private static final int MAX_STRIPES = 64;

  private DataAddresses() {}

  /** Those in a reply to PASV, EPSV or SPAS. The extended form stands for a port of the server. */
  static List<InetSocketAddress> parse(Reply reply, InetAddress server) throws IOException {
    List<InetSocketAddress> addresses = new ArrayList<>();
    for (Matcher found = SIX_BYTES.matcher(reply.text()); found.find(); ) {
      ByteBuffer bytes = ByteBuffer.allocate(6);
      for (String number : found.group().split(",", -1)) {
        if (Integer.parseInt(number) > 0xFF) {
          throw Faults.malformed("the address", found.group());
        }
        bytes.put((byte) Integer.parseInt(number));
      }
      InetAddress host = InetAddress.getByAddress(Arrays.copyOf(bytes.array(), 4));
      addresses.add(new InetSocketAddress(host, bytes.getChar(4)));
    }
    Matcher extended = EXTENDED.matcher(reply.text());
    if (extended.find() && Integer.parseInt(extended.group(1)) <= 0xFFFF) {
      addresses.add(new InetSocketAddress(server, Integer.parseInt(extended.group(1))));
    }
    if (addresses.isEmpty() || addresses.size() > MAX_STRIPES) {
      throw Faults.malformed("the addresses", reply.text());
    }
    return addresses;
  }

  /**
   * Where to connect for an address that a server gave. Only one that may have data nodes can name
   * another host, and none can name this host, or a private network that it is not in.
   */
  static InetSocketAddress toDial(InetSocketAddress given, InetAddress server, boolean hasNodes) {
    InetAddress host = given.getAddress();
    boolean ours =
        host.isAnyLocalAddress() || host.isLoopbackAddress() || host.isLinkLocalAddress();
    boolean behindNat = host.isSiteLocalAddress() && !server.isSiteLocalAddress();
    return hasNodes && !ours && !behindNat ? given : new InetSocketAddress(server, given.getPort());
  }

  /** PORT, EPRT or SPOR, which tell a server where to connect. */
  static Command announce(List<InetSocketAddress> addresses) {
    InetSocketAddress first = addresses.get(0);
    if (first.getAddress() instanceof Inet6Address) {
      String host = first.getAddress().getHostAddress().replaceFirst("%.*", "");
      return new Command("EPRT |2|" + host + "|" + first.getPort() + "|");
    }
    StringJoiner line = new StringJoiner(" ").add(addresses.size() > 1 ? "SPOR" : "PORT");
    for (InetSocketAddress address : addresses) {
      String host = address.getAddress().getHostAddress().replace('.', ',');
      line.add(host + "," + (address.getPort() >> 8) + "," + (address.getPort() & 0xFF));
    }
    return new Command(line.toString());
  }
}
