package org.enablegrid.internal.train;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.TcpInfo;

/** What both ways of timing trains share: the socket's facts, and writing a burst. */
public final class Trains {
  private static final int USUAL_SEGMENT_BYTES = 1448;
  private static final int JUMBO_SEGMENT_BYTES = 8948;

  /** An offloaded write may cross a link as one lump, which gives the receiver one point. */
  private static final int WRITES_PER_TRAIN = 8;

  private Trains() {}

  /** Makes the socket send bursts if it can: BBR spaces packets out. */
  public static boolean enableBursts(Channel channel) {
    return SocketTuner.setCongestion(channel, "reno")
        || !KernelLimits.ofThisHost().defaultCongestion().startsWith("bbr");
  }

  public static int segmentBytes(Channel channel) {
    TcpInfo tcp = SocketTuner.tcpInfo(channel);
    return tcp == null
        ? USUAL_SEGMENT_BYTES
        : Math.max(256, Math.min(JUMBO_SEGMENT_BYTES, tcp.mssBytes()));
  }

  public static long pacingBitsPerSecond(Channel channel) {
    TcpInfo tcp = SocketTuner.tcpInfo(channel);
    return tcp == null
        ? 0
        : 8 * Math.max(0, Math.min(Long.MAX_VALUE / 8, tcp.pacingBytesPerSecond()));
  }

  /** Returns the kernel's least RTT on the connection, or the largest long if it does not tell. */
  public static long minRttNanos(Channel channel) {
    TcpInfo tcp = SocketTuner.tcpInfo(channel);
    return tcp == null || tcp.minRttMicros() <= 0 ? Long.MAX_VALUE : tcp.minRttMicros() * 1000L;
  }

  /** Cuts a train of blanks into writes of whole segments. Writing each releases it. */
  public static List<ByteBuf> pieces(Channel channel, int trainBytes) {
    int segment = segmentBytes(channel);
    int pieceBytes = Math.max(1, trainBytes / segment / WRITES_PER_TRAIN) * segment;
    byte[] blanks = new byte[pieceBytes];
    Arrays.fill(blanks, (byte) ' ');
    List<ByteBuf> pieces = new ArrayList<>();
    for (int left = trainBytes; left > 0; left -= pieceBytes) {
      int length = Math.min(left, pieceBytes);
      pieces.add(channel.alloc().directBuffer(length).writeBytes(blanks, 0, length));
    }
    return pieces;
  }

  /** Returns how long trains may go on: seven round trips, and more on short paths. */
  public static long budgetNanos(long rttNanos) {
    return 500_000_000 + 5 * rttNanos;
  }
}
