package org.enablegrid.internal.net;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The names and addresses by which ordinary TLS clients may know this host. */
public final class HostNames {
  private static final int MAX_NAME_CHARS = 253;
  private static final int MAX_OWN_ADDRESSES = 64;
  private static final Pattern NAME = Pattern.compile("(\\*\\.)?[A-Za-z0-9-]+(\\.[A-Za-z0-9-]+)*");
  private static final Logger LOG = LoggerFactory.getLogger(HostNames.class);

  private HostNames() {}

  /**
   * Returns the name.
   *
   * @throws IllegalArgumentException if no certificate can hold it
   */
  public static String checked(String name) {
    if (!isAddress(name) && !isName(name)) {
      throw new IllegalArgumentException(
          "'" + name + "' is not a host's name or address; give one without a port or scheme");
    }
    return name;
  }

  static boolean isAddress(String name) {
    return name.indexOf('%') < 0
        && !name.startsWith("[")
        && (NetUtil.isValidIpV4Address(name) || NetUtil.isValidIpV6Address(name));
  }

  private static boolean isName(String name) {
    return name.length() <= MAX_NAME_CHARS && NAME.matcher(name).matches();
  }

  /** Those given, then what the host knows of itself without asking the DNS, which may hang. */
  static Set<String> with(List<String> configured) {
    Set<String> names = new LinkedHashSet<>(configured);
    names.addAll(List.of("localhost", "127.0.0.1", "::1"));
    try {
      NetworkInterface.networkInterfaces()
          .flatMap(NetworkInterface::inetAddresses)
          .filter(address -> !address.isLinkLocalAddress())
          .limit(MAX_OWN_ADDRESSES)
          .forEach(address -> names.add(NetUtil.toAddressString(address)));
      String own = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
      if (isName(own)) {
        names.add(own);
      }
    } catch (IOException e) {
      LOG.debug("Cannot tell this host's names", e);
    }
    return names;
  }
}
