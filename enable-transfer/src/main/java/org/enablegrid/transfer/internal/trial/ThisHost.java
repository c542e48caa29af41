package org.enablegrid.transfer.internal.trial;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.StringTokenizer;
import org.enablegrid.transfer.internal.diagnosis.HostFacts;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads this host's settings. Blocks. */
public final class ThisHost {
  private static final String SETTINGS = "/proc/sys/net/ipv4/";
  private static final Logger LOG = LoggerFactory.getLogger(ThisHost.class);

  private ThisHost() {}

  /** Those of this network namespace; empty on another system than Linux. */
  public static Optional<HostFacts.Tcp> tcp() {
    try {
      return Optional.of(
          new HostFacts.Tcp(
              isOn("tcp_sack"),
              isOn("tcp_timestamps"),
              isOn("tcp_window_scaling"),
              isOn("tcp_moderate_rcvbuf"),
              sizes("tcp_rmem"),
              sizes("tcp_wmem")));
    } catch (IOException | NumberFormatException | NoSuchElementException e) {
      LOG.debug("No TCP settings", e);
      return Optional.empty();
    }
  }

  /** The interfaces that are up, but for loopback. */
  public static List<HostFacts.Link> links() {
    List<HostFacts.Link> links = new ArrayList<>();
    try {
      for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
        if (each.isUp() && !each.isLoopback()) {
          links.add(link(each));
        }
      }
    } catch (SocketException e) {
      LOG.debug("No list of interfaces", e);
    }
    return links;
  }

  static HostFacts.Link linkOf(InetAddress address) {
    try {
      NetworkInterface owner = NetworkInterface.getByInetAddress(address);
      return owner == null ? HostFacts.Link.UNKNOWN : link(owner);
    } catch (SocketException e) {
      return HostFacts.Link.UNKNOWN;
    }
  }

  private static HostFacts.Link link(NetworkInterface of) throws SocketException {
    return new HostFacts.Link(of.getName(), Math.max(0, of.getMTU()));
  }

  private static boolean isOn(String setting) throws IOException {
    return next(read(setting)) != 0;
  }

  private static HostFacts.Sizes sizes(String setting) throws IOException {
    StringTokenizer numbers = read(setting);
    return new HostFacts.Sizes(next(numbers), next(numbers), next(numbers));
  }

  private static long next(StringTokenizer numbers) {
    return Long.parseLong(numbers.nextToken());
  }

  /** A numeric sysctl yields its value only to the first read, so that must take all of it. */
  private static StringTokenizer read(String setting) throws IOException {
    try (InputStream in = new FileInputStream(SETTINGS + setting)) {
      byte[] text = new byte[128];
      return new StringTokenizer(
          new String(text, 0, Math.max(0, in.read(text)), StandardCharsets.US_ASCII));
    }
  }
}
