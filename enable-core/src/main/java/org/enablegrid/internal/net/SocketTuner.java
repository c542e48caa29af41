package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelOption;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.unix.IntegerUnixChannelOption;
import io.netty.channel.unix.RawUnixChannelOption;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sets and reads a connection's TCP options, from any thread. Nothing here throws: an option that
 * the transport or the kernel lacks, or a closed channel, gives false or null.
 */
public final class SocketTuner {
  private static final int SOL_SOCKET = 1;
  private static final int SOL_TCP = 6;
  private static final int CONGESTION_NAME_BYTES = 16;
  private static final RawUnixChannelOption TCP_INFO =
      new RawUnixChannelOption("TCP_INFO", SOL_TCP, 11, TcpInfo.STRUCT_BYTES);
  private static final RawUnixChannelOption TCP_CONGESTION =
      new RawUnixChannelOption("TCP_CONGESTION", SOL_TCP, 13, CONGESTION_NAME_BYTES);
  private static final RawUnixChannelOption SO_MAX_PACING_RATE =
      new RawUnixChannelOption("SO_MAX_PACING_RATE", SOL_SOCKET, 47, Long.BYTES);
  private static final IntegerUnixChannelOption SO_RCVLOWAT =
      new IntegerUnixChannelOption("SO_RCVLOWAT", SOL_SOCKET, 18);
  private static final RawUnixChannelOption TCP_WINDOW_CLAMP =
      new RawUnixChannelOption("TCP_WINDOW_CLAMP", SOL_TCP, 10, Integer.BYTES);
  private static final long UNLIMITED_RATE = ~0L;

  private SocketTuner() {}

  /** Ends receive autotuning. The kernel caps the request silently, then doubles it. */
  public static boolean setReceiveBuffer(Channel channel, int requestBytes) {
    if (requestBytes <= 0 || !set(channel, ChannelOption.SO_RCVBUF, requestBytes)) {
      return false;
    }
    // On an open connection, the window may otherwise stay at the 64 KiB of its handshake.
    int clampBytes = (int) Math.min(Integer.MAX_VALUE, 2L * requestBytes);
    ByteBuffer clamp = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.nativeOrder());
    set(channel, TCP_WINDOW_CLAMP, clamp.putInt(0, clampBytes));
    return true;
  }

  /** Ends send autotuning. The kernel caps the request silently, then doubles it. */
  public static boolean setSendBuffer(Channel channel, int requestBytes) {
    return requestBytes > 0 && set(channel, ChannelOption.SO_SNDBUF, requestBytes);
  }

  /** Chooses the congestion control, if the host has it and allows it. */
  public static boolean setCongestion(Channel channel, String algorithm) {
    byte[] name = algorithm.getBytes(US_ASCII);
    return name.length < CONGESTION_NAME_BYTES
        && set(
            channel, TCP_CONGESTION, ByteBuffer.wrap(Arrays.copyOf(name, CONGESTION_NAME_BYTES)));
  }

  /** The congestion control in use. */
  public static @Nullable String congestion(Channel channel) {
    ByteBuffer padded = get(channel, TCP_CONGESTION);
    if (padded == null) {
      return null;
    }
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < CONGESTION_NAME_BYTES && padded.get(i) != 0; i++) {
      name.append((char) padded.get(i));
    }
    return name.toString();
  }

  /** Caps the rate at which the kernel sends; 0 lifts the cap. */
  public static boolean setPacing(Channel channel, long bytesPerSecond) {
    ByteBuffer rate = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
    rate.putLong(0, bytesPerSecond == 0 ? UNLIMITED_RATE : bytesPerSecond);
    return bytesPerSecond >= 0 && set(channel, SO_MAX_PACING_RATE, rate);
  }

  /** Bounds what waits unsent in the kernel (TCP_NOTSENT_LOWAT), not what is in flight. */
  public static boolean setUnsentLimit(Channel channel, int bytes) {
    return channel instanceof EpollSocketChannel
        && set(channel, EpollChannelOption.TCP_NOTSENT_LOWAT, (long) bytes);
  }

  /** Has the kernel wake the reader only for this many bytes, a full buffer, or the end. */
  public static boolean setWakeThreshold(Channel channel, int bytes) {
    return set(channel, SO_RCVLOWAT, bytes);
  }

  /** Has the kernel end an idle connection whose peer has not answered probes for this long. */
  public static boolean setKeepAliveLimit(Channel channel, int seconds) {
    int probes = 3;
    return channel instanceof EpollSocketChannel
        && set(channel, EpollChannelOption.TCP_KEEPIDLE, seconds / (probes + 1))
        && set(channel, EpollChannelOption.TCP_KEEPINTVL, seconds / (probes + 1))
        && set(channel, EpollChannelOption.TCP_KEEPCNT, probes);
  }

  /** The kernel's view of the connection at this moment. */
  public static @Nullable TcpInfo tcpInfo(Channel channel) {
    ByteBuffer struct = get(channel, TCP_INFO);
    return struct == null ? null : TcpInfo.decode(struct.order(ByteOrder.nativeOrder()));
  }

  private static <T> boolean set(Channel channel, ChannelOption<T> option, T value) {
    try {
      // A closed channel's descriptor may already belong to another socket.
      return channel.isOpen() && channel.config().setOption(option, value);
    } catch (ChannelException | IllegalArgumentException refused) {
      return false;
    }
  }

  private static @Nullable ByteBuffer get(Channel channel, RawUnixChannelOption option) {
    try {
      return channel.isOpen() ? channel.config().getOption(option) : null;
    } catch (ChannelException refused) {
      return null;
    }
  }
}
