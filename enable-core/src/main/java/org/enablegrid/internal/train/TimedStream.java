package org.enablegrid.internal.train;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.TcpInfo;
import org.enablegrid.internal.net.WindowPlan;
import org.enablegrid.model.Measurement;

/** Both ends of a throughput test. The receiver times it, and tells the sender when to stop. */
final class TimedStream {
  private static final int WRITE_BYTES = 256 * 1024;
  private static final long LAST_WORD_NANOS = 2_000_000_000;

  private TimedStream() {}

  /** Opens the windows as far as this kernel allows, under its default congestion control. */
  static void prepare(Channel channel) {
    KernelLimits kernel = KernelLimits.ofThisHost();
    SocketTuner.setReceiveBuffer(channel, WindowPlan.bestReceiveRequestBytes(kernel));
    SocketTuner.setSendBuffer(channel, WindowPlan.bestSendRequestBytes(kernel));
    SocketTuner.setUnsentLimit(channel, WRITE_BYTES);
    SocketTuner.setCongestion(channel, kernel.defaultCongestion());
  }

  static Measurement send(ProbeLink link, long allowanceBytes)
      throws IOException, InterruptedException {
    link.receive().expect(Message.Type.SEND_STREAM);
    Channel channel = link.channel();
    BooleanSupplier wanted =
        () -> channel.isActive() && !link.hasMessage() && link.remainingNanos() > 0;
    while (wanted.getAsBoolean() && link.movedBytes() < allowanceBytes) {
      link.countSent(WRITE_BYTES);
      ChannelFuture written =
          channel.writeAndFlush(channel.alloc().directBuffer(WRITE_BYTES).writeZero(WRITE_BYTES));
      while (!written.isDone() && wanted.getAsBoolean()) {
        written.await(50);
      }
    }
    return describe(
        link.receive().expect(Message.Type.RESULT).second(), link.movedBytes() >= allowanceBytes);
  }

  /** Times the stream in rounds of the connection's RTT, or of this one if the kernel is mute. */
  static Measurement receive(ProbeLink link, long allowanceBytes, long rttNanos)
      throws InterruptedException {
    link.expectStream();
    TcpInfo tcp = SocketTuner.tcpInfo(link.channel());
    SlowStartWatch watch =
        new SlowStartWatch(tcp == null ? rttNanos : 1000L * tcp.rttMicros(), System.nanoTime());
    link.send(Message.of(Message.Type.SEND_STREAM, 0));
    boolean cut = false;
    while (!cut
        && !watch.isDone()
        && link.channel().isActive()
        && link.remainingNanos() > LAST_WORD_NANOS) {
      TimeUnit.NANOSECONDS.sleep(watch.roundNanos());
      watch.add(System.nanoTime(), link.movedBytes());
      cut = link.movedBytes() >= allowanceBytes;
    }
    link.send(new Message(Message.Type.RESULT, 0, watch.bitsPerSecond(), 0));
    // Closing on unread data would reset the connection, and might lose the result.
    link.channel().closeFuture().await(LAST_WORD_NANOS, TimeUnit.NANOSECONDS);
    return describe(watch.bitsPerSecond(), cut);
  }

  private static Measurement describe(long bitsPerSecond, boolean cut) {
    Measurement.Builder result = Measurement.builder(PeerTest.STREAM);
    if (bitsPerSecond <= 0) {
      return result.note("no data arrived").build();
    }
    return result
        .throughputBitsPerSecond(bitsPerSecond)
        .streams(1)
        .note(cut ? "cut short by the cap on probe traffic" : "one stream, timed after slow start")
        .build();
  }
}
