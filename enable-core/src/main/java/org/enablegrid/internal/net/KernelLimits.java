package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import org.slf4j.LoggerFactory;

/**
 * What one host's TCP grants a process without privileges.
 *
 * @param autoReceiveBytes the buffer that autotuning can reach: tcp_rmem[2]
 * @param autoSendBytes likewise, tcp_wmem[2]
 * @param maxReceiveRequestBytes rmem_max: a request is capped at it, then doubled
 * @param maxSendRequestBytes likewise, wmem_max
 */
public record KernelLimits(
    long autoReceiveBytes,
    long autoSendBytes,
    long maxReceiveRequestBytes,
    long maxSendRequestBytes,
    String defaultCongestion,
    List<String> allowedCongestion,
    int cores) {
  private static final long LINUX_AUTO_RECEIVE_BYTES = 6 << 20;
  private static final long LINUX_AUTO_SEND_BYTES = 4 << 20;
  private static final long LINUX_MAX_REQUEST_BYTES = 212_992;
  private static final String LINUX_CONGESTION = "cubic";

  /** Taken for a peer that has not said: the defaults of most Linux servers. */
  public static final KernelLimits STOCK =
      new KernelLimits(
          LINUX_AUTO_RECEIVE_BYTES,
          LINUX_AUTO_SEND_BYTES,
          LINUX_MAX_REQUEST_BYTES,
          LINUX_MAX_REQUEST_BYTES,
          LINUX_CONGESTION,
          List.of("reno", LINUX_CONGESTION),
          /* cores= */ 8);

  public KernelLimits {
    allowedCongestion = List.copyOf(allowedCongestion);
  }

  /** Reads the limits of this network namespace. What cannot be found takes Linux's default. */
  public static KernelLimits ofThisHost() {
    return read("/proc/sys/net/");
  }

  /**
   * These limits under an operator's configuration. If that excludes the default congestion
   * control, the first one that remains becomes the default; if it excludes all that the kernel
   * allows, only the kernel's default remains.
   *
   * @param maxRequestBytes the largest buffer to request, or 0 for no limit
   * @param congestion the algorithms to choose from, or empty for no limit
   */
  public KernelLimits restrictedTo(long maxRequestBytes, List<String> congestion) {
    long cap = maxRequestBytes > 0 ? maxRequestBytes : Long.MAX_VALUE;
    List<String> allowed = new ArrayList<>(congestion.isEmpty() ? allowedCongestion : congestion);
    allowed.removeIf(name -> !permits(name));
    if (allowed.isEmpty()) {
      objectionTo(congestion)
          .ifPresent(
              why ->
                  LoggerFactory.getLogger(KernelLimits.class)
                      .warn("Using {}, since {}", defaultCongestion, why));
      allowed.add(defaultCongestion);
    }
    boolean keepsDefault = congestion.isEmpty() || allowed.contains(defaultCongestion);
    return new KernelLimits(
        autoReceiveBytes,
        autoSendBytes,
        Math.min(cap, maxReceiveRequestBytes),
        Math.min(cap, maxSendRequestBytes),
        keepsDefault ? defaultCongestion : allowed.get(0),
        allowed,
        cores);
  }

  /**
   * Why none of an operator's congestion controls can be used; empty if one can, or none is named.
   */
  public Optional<String> objectionTo(List<String> congestion) {
    if (congestion.isEmpty() || congestion.stream().anyMatch(this::permits)) {
      return Optional.empty();
    }
    return Optional.of(
        "this host does not permit the congestion control "
            + String.join(" or ", congestion)
            + "; choose from "
            + String.join(", ", allowedCongestion)
            + ", or add it to net.ipv4.tcp_allowed_congestion_control");
  }

  private boolean permits(String congestion) {
    return allowedCongestion.contains(congestion) || congestion.equals(defaultCongestion);
  }

  static KernelLimits read(String directory) {
    List<String> current = words(directory + "ipv4/tcp_congestion_control");
    String congestion = current.isEmpty() ? LINUX_CONGESTION : current.get(0);
    List<String> allowed = words(directory + "ipv4/tcp_allowed_congestion_control");
    if (!allowed.contains(congestion)) {
      allowed.add(congestion);
    }
    // Without scaling, a larger buffer widens no window, and only more streams cover a path.
    long windowBytes =
        lastNumber(directory + "ipv4/tcp_window_scaling", 1) == 0 ? 65_535 : Integer.MAX_VALUE;
    return new KernelLimits(
        Math.min(
            2 * windowBytes, lastNumber(directory + "ipv4/tcp_rmem", LINUX_AUTO_RECEIVE_BYTES)),
        Math.min(2 * windowBytes, lastNumber(directory + "ipv4/tcp_wmem", LINUX_AUTO_SEND_BYTES)),
        Math.min(
            windowBytes,
            maxRequestBytes(directory + "core/rmem_max", StandardSocketOptions.SO_RCVBUF)),
        Math.min(
            windowBytes,
            maxRequestBytes(directory + "core/wmem_max", StandardSocketOptions.SO_SNDBUF)),
        congestion,
        allowed,
        Runtime.getRuntime().availableProcessors());
  }

  /** Older kernels hide net.core from containers. The JDK reads a buffer back undoubled. */
  private static long maxRequestBytes(String file, SocketOption<Integer> buffer) {
    long published = lastNumber(file, 0);
    if (published > 0) {
      return published;
    }
    try (SocketChannel scratch = SocketChannel.open()) {
      return scratch.setOption(buffer, Integer.MAX_VALUE / 2).getOption(buffer);
    } catch (IOException e) {
      return LINUX_MAX_REQUEST_BYTES;
    }
  }

  private static long lastNumber(String file, long fallback) {
    List<String> words = words(file);
    try {
      return words.isEmpty() ? fallback : Long.parseLong(words.get(words.size() - 1));
    } catch (NumberFormatException e) {
      return fallback;
    }
  }

  private static List<String> words(String file) {
    List<String> words = new ArrayList<>();
    try (InputStream in = new FileInputStream(file)) {
      // A numeric sysctl yields its value only to the first read, so that must take all of it.
      byte[] text = new byte[512];
      int length = Math.max(0, in.read(text));
      StringTokenizer tokens = new StringTokenizer(new String(text, 0, length, US_ASCII));
      while (tokens.hasMoreTokens()) {
        words.add(tokens.nextToken());
      }
      return words;
    } catch (IOException unreadable) {
      return words;
    }
  }
}
