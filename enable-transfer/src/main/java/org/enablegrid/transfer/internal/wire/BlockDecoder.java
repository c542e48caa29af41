package org.enablegrid.transfer.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.enablegrid.internal.net.ReadBuffers;
import org.enablegrid.internal.net.WakeThreshold;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Zeros;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the blocks of one data stream and checks their CRCs, on the stream's own event loop. It
 * stops reading while the budget is spent, which closes TCP's window.
 */
final class BlockDecoder extends ChannelInboundHandlerAdapter {
  /** A block, or null in place of one that was damaged. */
  record Arrival(BlockHeader header, @Nullable Block block) {}

  /** Called on the stream's event loop. */
  interface Events {
    void opened(Channel channel);

    default void blockBegan(BlockHeader header) {}

    void arrived(List<Arrival> arrivals);

    void paused();

    void closed();
  }

  private static final int LARGE_BLOCK_BYTES = 64 << 10;

  /** Records are encrypted this many bytes at a time, into one buffer. */
  private static final int TLS_BATCH_BYTES = 240 << 10;

  private static final Logger LOG = LoggerFactory.getLogger(BlockDecoder.class);

  private final MemoryBudget memory;
  private final Events events;
  private final ByteBuffer headerBytes = ByteBuffer.allocate(BlockHeader.BYTES);
  private final CRC32C crc = new CRC32C();
  private final WakeThreshold wake = new WakeThreshold();
  private @Nullable BlockHeader header;
  private @Nullable ByteBuf data;
  private @Nullable ByteBuf inPlace;
  private boolean blocksAreLarge;
  private boolean broken;
  private volatile int arrivingBytes;
  private final AtomicLong receivedBytes = new AtomicLong();

  BlockDecoder(MemoryBudget memory, Events events) {
    this.memory = memory;
    this.events = events;
  }

  /** Counts parts of blocks too. Safe from any thread. */
  long receivedBytes() {
    return receivedBytes.get();
  }

  /** The size of the block that is not yet whole; 0 between blocks. Safe from any thread. */
  int arrivingBytes() {
    return arrivingBytes;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    SslHandler tls = context.pipeline().get(SslHandler.class);
    if (tls == null) {
      ReadBuffers.direct(context.channel(), this::nextReadBuffer);
    } else {
      tls.setWrapDataSize(TLS_BATCH_BYTES);
    }
    events.opened(context.channel());
  }

  /** Large blocks are read straight into place, and so their headers on their own. */
  private @Nullable ByteBuf nextReadBuffer(ByteBufAllocator allocator) {
    inPlace = null;
    if (!blocksAreLarge || broken) {
      return null;
    }
    if (data == null) {
      return allocator.directBuffer(BlockHeader.BYTES - headerBytes.position());
    }
    inPlace = data.retainedSlice(data.writerIndex(), data.writableBytes()).clear();
    return inPlace;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf input = (ByteBuf) message;
    List<Arrival> arrivals = new ArrayList<>(0);
    try {
      receivedBytes.addAndGet(input.readableBytes());
      wake.received(input.readableBytes());
      while (input.isReadable() && !broken) {
        if (header == null || data == null) {
          readHeader(input, context.alloc(), arrivals);
        } else {
          readData(input, header, data, arrivals);
        }
      }
    } finally {
      input.release();
      arrivingBytes = data == null ? 0 : data.capacity();
      if (!arrivals.isEmpty()) {
        events.arrived(arrivals);
        pauseIfFull(context.channel());
      }
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    wake.expect(context.channel(), data == null ? 0 : data.writableBytes());
  }

  private void readHeader(ByteBuf input, ByteBufAllocator allocator, List<Arrival> arrivals) {
    headerBytes.limit(Math.min(BlockHeader.BYTES, headerBytes.position() + input.readableBytes()));
    input.readBytes(headerBytes);
    if (headerBytes.position() < BlockHeader.BYTES) {
      return;
    }
    BlockHeader next = BlockHeader.decode(headerBytes);
    int length = (int) next.range().length();
    headerBytes.clear();
    events.blockBegan(next);
    if (next.zeros()) {
      memory.take(length);
      arrivals.add(new Arrival(next, Zeros.block(next.range(), memory)));
      return;
    }
    header = next;
    data = allocator.directBuffer(length, length);
    blocksAreLarge = length >= LARGE_BLOCK_BYTES;
    crc.reset();
  }

  @SuppressWarnings("ReferenceEquality") // A ByteBuf's equals compares contents.
  private void readData(ByteBuf input, BlockHeader current, ByteBuf into, List<Arrival> arrivals) {
    int length = Math.min(input.readableBytes(), into.writableBytes());
    if (input == inPlace) {
      into.writerIndex(into.writerIndex() + length);
      input.skipBytes(length);
    } else {
      into.writeBytes(input, length);
    }
    inPlace = null;
    // Now, while the bytes are in the processor's cache.
    crc.update(into.internalNioBuffer(into.writerIndex() - length, length));
    if (into.isWritable()) {
      return;
    }
    header = null;
    data = null;
    if ((int) crc.getValue() == current.crc()) {
      memory.take(current.range().length());
      arrivals.add(new Arrival(current, new Block(current.range(), current.crc(), into, memory)));
    } else {
      into.release();
      arrivals.add(new Arrival(current, null));
    }
  }

  private void pauseIfFull(Channel channel) {
    if (channel.config().isAutoRead() && !memory.hasRoom()) {
      channel.config().setAutoRead(false);
      events.paused();
      memory.whenRoom(() -> channel.config().setAutoRead(true));
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("Data stream {} failed: {}", context.channel(), cause.toString());
    broken = true;
    Connections.abort(context.channel());
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    broken = true;
    if (data != null) {
      data.release();
      data = null;
      arrivingBytes = 0;
    }
    events.closed();
  }
}
