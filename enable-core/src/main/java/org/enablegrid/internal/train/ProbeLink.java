package org.enablegrid.internal.train;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A probe's connection. The event loop swallows trains and streams; one other thread drives the
 * test with blocking calls.
 */
public final class ProbeLink extends ChannelInboundHandlerAdapter implements AutoCloseable {
  /** Opens a probe connection on the server's port. */
  public static final int MAGIC = 0xE6505231;

  private static final int MAX_UNREAD_MESSAGES = 4;

  private final ByteBuffer partial = ByteBuffer.allocate(Message.BYTES);
  private final Queue<Message> messages = new ArrayDeque<>();
  private final long deadlineNanos;
  private @Nullable Channel channel;
  private long payloadBytesDue;
  private long movedBytes;
  private boolean ended;

  /** Every blocking call fails once this long has passed. */
  public ProbeLink(Duration limit) {
    deadlineNanos = System.nanoTime() + limit.toNanos();
  }

  @Override
  public synchronized void handlerAdded(ChannelHandlerContext context) {
    channel = context.channel();
  }

  @Override
  public synchronized void channelRead(ChannelHandlerContext context, Object message)
      throws IOException {
    ByteBuf bytes = (ByteBuf) message;
    try {
      while (bytes.isReadable()) {
        if (payloadBytesDue > 0) {
          swallow(bytes);
        } else if (!partial.put(bytes.readByte()).hasRemaining()) {
          take(Message.read(partial.flip()));
          partial.clear();
        }
      }
    } finally {
      bytes.release();
    }
  }

  private void swallow(ByteBuf bytes) {
    int count = (int) Math.min(payloadBytesDue, bytes.readableBytes());
    bytes.skipBytes(count);
    movedBytes += count;
    payloadBytesDue -= count;
    // A peer that never reads must not make these pile up.
    if (payloadBytesDue == 0 && channel().isWritable()) {
      send(Message.of(Message.Type.GOT, 0));
    }
  }

  private void take(Message message) throws IOException {
    boolean isTrain = message.type() == Message.Type.TRAIN;
    if (messages.size() == MAX_UNREAD_MESSAGES
        || (isTrain
            && (message.first() > TrainGauge.MAX_TRAIN_BYTES
                || movedBytes > PeerTest.MAX_TRAINS_BYTES))) {
      throw new IOException("the peer sent more than the probe protocol allows");
    }
    if (isTrain) {
      payloadBytesDue = message.first();
    } else if (message.type() != Message.Type.GOT) {
      messages.add(message);
      notifyAll();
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

  ChannelFuture send(Message message) {
    return channel().writeAndFlush(message.writeTo(Unpooled.buffer(Message.BYTES)));
  }

  /** Sends a train of this many bytes, its leading message included. */
  void sendTrain(int bytes) {
    countSent(bytes);
    int payload = bytes - Message.BYTES;
    channel()
        .writeAndFlush(
            Message.of(Message.Type.TRAIN, payload)
                .writeTo(channel().alloc().directBuffer(bytes))
                .writeZero(payload));
  }

  /** Waits for the next message that does not lead a train. */
  synchronized Message receive() throws IOException, InterruptedException {
    while (messages.isEmpty()) {
      if (ended || remainingNanos() <= 0) {
        throw new IOException(
            ended ? "the peer closed the probe connection" : "the probe timed out");
      }
      TimeUnit.NANOSECONDS.timedWait(this, remainingNanos());
    }
    return messages.remove();
  }

  synchronized boolean hasMessage() {
    return !messages.isEmpty();
  }

  /** Counts all that arrives from now on as payload. */
  synchronized void expectStream() {
    payloadBytesDue = Long.MAX_VALUE;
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
