package org.enablegrid.transfer.internal.remote.block;

import io.netty.channel.Channel;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.WindowPlan;
import org.enablegrid.transfer.internal.wire.Terms;

/** The socket buffers that one end of a session asks for. 0 leaves the kernel's autotuning. */
public record Buffers(int sendBytes, int receiveBytes) {
  /**
   * The largest that beat autotuning, unless the caller fixed them. A buffer is only a ceiling: it
   * takes memory as the congestion window fills it.
   */
  public static Buffers of(Terms terms, KernelLimits kernel) {
    long fixed = terms.fixedBufferBytes();
    return fixed < 0
        ? new Buffers(
            WindowPlan.bestSendRequestBytes(kernel), WindowPlan.bestReceiveRequestBytes(kernel))
        : new Buffers(
            (int) Math.min(fixed, kernel.maxSendRequestBytes()),
            (int) Math.min(fixed, kernel.maxReceiveRequestBytes()));
  }

  /** The most that one stream keeps in flight between these kernels. */
  static long streamWindowBytes(Terms terms, KernelLimits sender, KernelLimits receiver) {
    int sendBytes = of(terms, sender).sendBytes;
    int receiveBytes = of(terms, receiver).receiveBytes;
    return Math.max(
        1,
        Math.min(
            sendBytes > 0 ? sendBytes : sender.autoSendBytes() / 2,
            receiveBytes > 0 ? receiveBytes : receiver.autoReceiveBytes() / 2));
  }

  public void applyTo(Channel channel) {
    if (sendBytes > 0) {
      SocketTuner.setSendBuffer(channel, sendBytes);
    }
    if (receiveBytes > 0) {
      SocketTuner.setReceiveBuffer(channel, receiveBytes);
    }
  }
}
