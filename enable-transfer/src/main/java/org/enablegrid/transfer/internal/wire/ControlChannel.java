package org.enablegrid.transfer.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.jspecify.annotations.Nullable;

/**
 * Frames, in order and exactly once, over one connection after another. Each end keeps what it has
 * sent until the other acknowledges it, and begins a new connection by sending all that again.
 */
final class ControlChannel {
  /** A peer that acknowledges nothing cannot make us keep more. */
  private static final long MAX_UNACKNOWLEDGED_BYTES = 32 << 20;

  /** Batches waiting for the loop, beyond which the connection is not read. */
  private static final int MAX_WAITING_BATCHES = 16;

  interface Events {
    void frame(FrameReader frame);

    void disconnected(Throwable cause);

    void violated(MalformedFrameException violation);
  }

  private final Loop loop;
  private final Events events;
  private final ArrayDeque<byte[]> unacknowledged = new ArrayDeque<>();
  private final List<byte[]> unwritten = new ArrayList<>();
  private @Nullable Channel channel;
  private long unacknowledgedBytes;
  private long acknowledgedFrames;
  private long receivedFrames;

  /** Frames that the current connection repeats, and that we have already. */
  private long repeatedFrames;

  private boolean closed;
  private volatile boolean connected;
  private volatile long heardAtNanos = System.nanoTime();
  private volatile long attachedAtNanos = heardAtNanos;

  ControlChannel(Loop loop, Events events) {
    this.loop = loop;
    this.events = events;
  }

  /** A handler that makes its connection the current one. Safe from any thread. */
  ChannelHandler newConnection() {
    return new Connection();
  }

  boolean isConnected() {
    return connected;
  }

  /** For how long the current connection has brought nothing. */
  long silentNanos() {
    return Math.min(unheardNanos(), System.nanoTime() - attachedAtNanos);
  }

  /** For how long no connection has. */
  long unheardNanos() {
    return System.nanoTime() - heardAtNanos;
  }

  long unacknowledgedBytes() {
    return unacknowledgedBytes;
  }

  long receivedFrames() {
    return receivedFrames;
  }

  void send(byte[] frame) {
    if (closed) {
      return;
    }
    unacknowledged.add(frame);
    unacknowledgedBytes += frame.length;
    sendOnce(frame);
  }

  /** For frames that say how things stand, and are worthless on a later connection. */
  void sendOnce(byte[] frame) {
    if (channel != null) {
      if (unwritten.isEmpty()) {
        loop.execute(this::flush);
      }
      unwritten.add(frame);
    }
  }

  private void flush() {
    Channel current = channel;
    if (current == null || unwritten.isEmpty()) {
      return;
    }
    long unsentBytes = current.bytesBeforeWritable(); // The largest long once it is closed.
    if (unacknowledgedBytes > MAX_UNACKNOWLEDGED_BYTES
        || (unsentBytes > MAX_UNACKNOWLEDGED_BYTES && current.isActive())) {
      events.violated(new MalformedFrameException("requests without reading the replies"));
      return;
    }
    ByteBuf batch = current.alloc().directBuffer();
    unwritten.forEach(batch::writeBytes);
    unwritten.clear();
    current.writeAndFlush(batch);
  }

  void acknowledge(long frames) {
    if (frames > acknowledgedFrames + unacknowledged.size()) {
      throw new MalformedFrameException("an acknowledgement of frames that were never sent");
    }
    for (; acknowledgedFrames < frames; acknowledgedFrames++) {
      unacknowledgedBytes -= unacknowledged.remove().length;
    }
  }

  private void attach(Channel next) {
    if (closed) {
      next.close();
      return;
    }
    disconnect();
    channel = next;
    connected = true;
    attachedAtNanos = System.nanoTime();
    sendOnce(
        new FrameWriter(FrameType.RESUME)
            .number(acknowledgedFrames)
            .number(receivedFrames)
            .toFrame());
    unacknowledged.forEach(this::sendOnce);
  }

  /** Drops the current connection without a word. */
  void disconnect() {
    Channel old = channel;
    channel = null;
    connected = false;
    unwritten.clear();
    if (old != null) {
      Connections.abort(old);
    }
  }

  /** Sends a last frame, and completes when the connection has closed. */
  CompletableFuture<Void> close(byte[] lastFrame) {
    closed = true;
    unacknowledged.clear();
    unacknowledgedBytes = 0;
    Channel last = channel;
    channel = null;
    connected = false;
    if (last == null) {
      return CompletableFuture.completedFuture(null);
    }
    unwritten.forEach(frame -> last.write(Unpooled.wrappedBuffer(frame)));
    return Connections.closeAfter(last, Unpooled.wrappedBuffer(lastFrame));
  }

  private void deliver(Channel from, List<FrameReader> frames) {
    try {
      for (FrameReader frame : frames) {
        if (from.equals(channel)) {
          heardAtNanos = System.nanoTime();
          deliver(frame);
        }
      }
    } catch (MalformedFrameException e) {
      events.violated(e);
    }
  }

  private void deliver(FrameReader frame) {
    if (frame.type() == FrameType.RESUME) {
      repeatedFrames = receivedFrames - frame.number();
      if (repeatedFrames < 0) {
        throw new MalformedFrameException("a resume that leaves frames out");
      }
      acknowledge(frame.number());
    } else if (frame.type() < FrameType.FIRST_RELIABLE) {
      events.frame(frame);
    } else if (repeatedFrames > 0) {
      repeatedFrames--;
    } else {
      receivedFrames++;
      events.frame(frame);
    }
  }

  private void ended(Channel from, Throwable cause) {
    if (from.equals(channel)) {
      disconnect();
      events.disconnected(cause);
    }
  }

  private void violated(Channel from, MalformedFrameException violation) {
    if (from.equals(channel)) {
      events.violated(violation);
    }
  }

  /** Runs on the connection's own event loop, and posts to the session's. */
  private final class Connection extends ByteToMessageDecoder {
    private final AtomicInteger waitingBatches = new AtomicInteger();

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      loop.execute(() -> attach(context.channel()));
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> out) {
      Channel from = context.channel();
      List<FrameReader> frames = new ArrayList<>();
      for (FrameReader frame = next(input); frame != null; frame = next(input)) {
        frames.add(frame);
      }
      if (waitingBatches.incrementAndGet() == MAX_WAITING_BATCHES) {
        from.config().setAutoRead(false);
      }
      loop.execute(
          () -> {
            deliver(from, frames);
            if (waitingBatches.getAndDecrement() == MAX_WAITING_BATCHES) {
              from.eventLoop().execute(() -> from.config().setAutoRead(true));
            }
          });
    }

    private static @Nullable FrameReader next(ByteBuf input) {
      return FrameReader.next(input, FrameReader.MAX_FRAME_BYTES);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
      super.channelInactive(context);
      exceptionCaught(context, new IOException("the connection was closed"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      if (cause.getCause() instanceof MalformedFrameException violation) {
        // The session closes the connection, once it has told the peer why.
        context.channel().config().setAutoRead(false);
        loop.execute(() -> violated(context.channel(), violation));
      } else {
        loop.execute(() -> ended(context.channel(), cause));
        Connections.abort(context.channel());
      }
    }
  }
}
