package org.enablegrid.transfer.internal.diagnosis;

import org.enablegrid.transfer.model.Finding;

/**
 * How much of a path an untuned socket's buffers cover, and the settings that would cover it all.
 */
final class Windows {
  /** A window field has 16 bits. */
  static final long UNSCALED_BYTES = 65_535;

  /** Scaled, it has 30, and the kernel keeps a buffer's size in an int. */
  private static final long LARGEST_BUFFER_BYTES = 1L << 30;

  /** Half of a buffer is counted as window, as in {@code WindowPlan}. */
  private static final int BUFFER_PER_WINDOW = 2;

  /** While a loss is repaired, a second round trip of data arrives behind it. */
  private static final int WINDOWS_PER_PATH = 2;

  private Windows() {}

  static long ofReceiver(HostFacts.Tcp tcp) {
    return tcp.receiveCapBytes() / BUFFER_PER_WINDOW;
  }

  static long ofSender(HostFacts.Tcp tcp) {
    return tcp.send().mostBytes() / BUFFER_PER_WINDOW;
  }

  /** The next power of two: a path of 625 kB gets 4 MiB. */
  static long bufferFor(long pathBytes) {
    long wanted = Math.min(LARGEST_BUFFER_BYTES, pathBytes) * BUFFER_PER_WINDOW * WINDOWS_PER_PATH;
    return Math.min(LARGEST_BUFFER_BYTES, Long.highestOneBit(Math.max(1, wanted - 1)) << 1);
  }

  static Fault receiveCap(Finding.Host host, HostFacts.Tcp tcp, long pathBytes) {
    String cause =
        tcp.moderatesReceiveBuffer()
            ? "net.ipv4.tcp_rmem stops a receive buffer at "
            : "net.ipv4.tcp_moderate_rcvbuf is 0, which keeps a receive buffer at ";
    return Fault.ofSetting(
        Finding.Code.BUFFER_CAP,
        host,
        cause + shortfall(tcp.receiveCapBytes(), pathBytes),
        raise("tcp_rmem", tcp.receive(), pathBytes)
            + (tcp.moderatesReceiveBuffer() ? "" : " net.ipv4.tcp_moderate_rcvbuf=1"));
  }

  static Fault sendCap(Finding.Host host, HostFacts.Tcp tcp, long pathBytes) {
    return Fault.ofSetting(
        Finding.Code.BUFFER_CAP,
        host,
        "net.ipv4.tcp_wmem stops a send buffer at " + shortfall(tcp.send().mostBytes(), pathBytes),
        raise("tcp_wmem", tcp.send(), pathBytes));
  }

  private static String shortfall(long bufferBytes, long pathBytes) {
    return Words.bytes(bufferBytes)
        + ", about half of it window, and the path holds "
        + Words.bytes(pathBytes);
  }

  private static String raise(String setting, HostFacts.Sizes sizes, long pathBytes) {
    long mostBytes = Math.max(sizes.mostBytes(), bufferFor(pathBytes));
    return "sysctl -w net.ipv4."
        + (setting + "='" + sizes.leastBytes() + " " + sizes.firstBytes() + " " + mostBytes + "'");
  }
}
