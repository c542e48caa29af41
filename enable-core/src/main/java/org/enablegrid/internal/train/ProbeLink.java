package org.enablegrid.internal.train;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.FixedRecvByteBufAllocator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.enablegrid.internal.net.SocketTuner;
import org.jspecify.annotations.Nullable;

/**
 * A probe's connection. The event loop stamps what arrives; one other thread drives the test with
 * blocking calls, and is not woken in the middle of a train.
 */
public final class ProbeLink extends ChannelInboundHandlerAdapter implements AutoCloseable {
  /** Opens a probe connection on the server's port. */
  public static final int MAGIC = 0xE6505231;

  private static final int READ_BYTES = 256 * 1024;
  private static final int SOCKET_BUFFER_BYTES = 2 * TrainGauge.MAX_TRAIN_BYTES;

  private final ByteBuffer messages = ByteBuffer.allocate(4 * Message.BYTES);
  private final long deadlineNanos;
  private @Nullable Channel channel;
  private Arrivals arrivals = new Arrivals();
  private int leaderBytesDue;
  private long payloadBytesDue;
  private long payloadBytes;
  private long leaderNanos;
  private long movedBytes;
  private boolean ended;

  /** Every blocking call fails once this long has passed. */
  public ProbeLink(Duration limit) {
    deadlineNanos = System.nanoTime() + limit.toNanos();
  }

  /** Widens the windows of hosts that autotune to less than a train. */
  public static void widen(Channel channel) {
    SocketTuner.setReceiveBuffer(channel, SOCKET_BUFFER_BYTES);
    SocketTuner.setSendBuffer(channel, SOCKET_BUFFER_BYTES);
  }

  @Override
  public synchronized void handlerAdded(ChannelHandlerContext context) {
    channel = context.channel();
    channel.config().setRecvByteBufAllocator(new FixedRecvByteBufAllocator(READ_BYTES));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    long now = System.nanoTime();
    ByteBuf bytes = (ByteBuf) message;
    try {
      if (!take(bytes, now)) {
        context.close();
      }
    } finally {
      bytes.release();
    }
  }

  private synchronized boolean take(ByteBuf bytes, long now) {
    int leader = Math.min(leaderBytesDue, bytes.readableBytes());
    int payload = (int) Math.min(payloadBytesDue, bytes.readableBytes() - leader);
    if (bytes.readableBytes() - payload > messages.remaining()) {
      return false;
    }
    if (leader > 0) {
      leaderNanos = now;
      leaderBytesDue -= leader;
      keep(bytes, leader);
    }
    if (payload > 0) {
      bytes.skipBytes(payload);
      payloadBytesDue -= payload;
      payloadBytes += payload;
      movedBytes += payload;
      arrivals.add(now, payloadBytes);
    }
    keep(bytes, bytes.readableBytes());
    if (payloadBytesDue == 0) {
      notifyAll();
    }
    return true;
  }

  private void keep(ByteBuf bytes, int count) {
    for (int i = 0; i < count; i++) {
      messages.put(bytes.readByte());
    }
  }

  @Override
  public synchronized void channelInactive(ChannelHandlerContext context) {
    ended = true;
    notifyAll();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }

  synchronized Channel channel() {
    return requireNonNull(channel);
  }

  void send(Message message) {
    channel().writeAndFlush(message.toBytes());
  }

  /** Waits for the next message, and for the train that it leads. */
  synchronized Message receive() throws IOException, InterruptedException {
    while (messages.position() < Message.BYTES || payloadBytesDue > 0) {
      if (ended || remainingNanos() <= 0) {
        throw new IOException(
            ended ? "the peer closed the probe connection" : "the probe timed out");
      }
      TimeUnit.NANOSECONDS.timedWait(this, remainingNanos());
    }
    Message message = Message.read(messages.flip());
    messages.compact();
    return message;
  }

  synchronized boolean hasMessage() {
    return messages.position() >= Message.BYTES;
  }

  /** Prepares to time a leading message and then this many bytes. */
  synchronized Arrivals expectTrain(int bytes) {
    leaderBytesDue = Message.BYTES;
    payloadBytesDue = bytes;
    payloadBytes = 0;
    arrivals = new Arrivals();
    return arrivals;
  }

  /** Counts all that arrives from now on as payload. */
  synchronized void expectStream() {
    payloadBytesDue = Long.MAX_VALUE;
  }

  synchronized long leaderNanos() {
    return leaderNanos;
  }

  synchronized void countSent(long bytes) {
    movedBytes += bytes;
  }

  /** Returns the payload that crossed the path, either way. */
  public synchronized long movedBytes() {
    return movedBytes;
  }

  long remainingNanos() {
    return deadlineNanos - System.nanoTime();
  }

  @Override
  public synchronized void close() {
    if (channel != null) {
      channel.close();
    }
  }
}
