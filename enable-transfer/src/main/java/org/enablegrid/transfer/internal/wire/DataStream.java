package org.enablegrid.transfer.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.ReferenceCounted;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;

/** One connection that carries blocks, as the session's loop sees it. */
public final class DataStream {
  /** A block on its way out, with the handle of its file. */
  record Outgoing(BlockHeader header, Block block) {
    static Outgoing of(int handle, Block block) {
      return new Outgoing(
          new BlockHeader(handle, block.range(), block.crc(), block.isZeros()), block);
    }
  }

  private record Sent(BlockHeader header, long atNanos) {}

  private static final int SHARED_BELOW_BYTES = 64 << 10;

  private final int id;
  private final Channel channel;
  private final BlockDecoder decoder;

  /** Sent, and not yet acknowledged: what is sent again if this stream ends. */
  private final ArrayDeque<Sent> inFlight = new ArrayDeque<>();

  private long acknowledgedBlocks;
  private long deliveredBytes;
  private long deliveredAtNanos;
  private long unflushedBytes;
  private long receivedBlocks;
  private boolean begun;
  private boolean retiring;
  private boolean overtaken;
  private boolean ended;

  DataStream(int id, Channel channel, BlockDecoder decoder) {
    this.id = id;
    this.channel = channel;
    this.decoder = decoder;
  }

  public int id() {
    return id;
  }

  public Channel channel() {
    return channel;
  }

  /** What the peer's last status says that it has read from this stream. */
  public long deliveredBytes() {
    return deliveredBytes;
  }

  /** Gives it no more blocks, and ends it when the peer has those that it carries. */
  public void retire() {
    retiring = true;
  }

  boolean isWorking() {
    return !retiring && !ended;
  }

  /** Whether it takes blocks, or still has some to put on the path. */
  public boolean isSending(long unsentInKernelBytes) {
    return isWorking() || (!ended && unflushedBytes + unsentInKernelBytes > 0);
  }

  boolean takesBlocks() {
    return isWorking() && !overtaken;
  }

  /** Whether it has delivered all that it was given, and so could carry another's blocks. */
  boolean isIdle() {
    return takesBlocks() && acknowledgedBlocks > 0 && inFlight.isEmpty();
  }

  boolean isLate(long sentBeforeNanos) {
    return !overtaken
        && !ended
        && !inFlight.isEmpty()
        && inFlight.element().atNanos - sentBeforeNanos < 0;
  }

  /** Gives up its blocks for others to send too. It takes no more until it has caught up. */
  List<BlockHeader> overtake() {
    List<BlockHeader> late = new ArrayList<>();
    if (!overtaken) {
      inFlight.forEach(sent -> late.add(sent.header));
    }
    overtaken = true;
    return late;
  }

  /** Returns whether it had been overtaken, and is ready for blocks again. */
  boolean catchUp() {
    boolean caughtUp = overtaken && inFlight.isEmpty();
    overtaken &= !caughtUp;
    return caughtUp;
  }

  boolean isDrained() {
    return retiring && inFlight.isEmpty();
  }

  /** Returns whether that is news. */
  boolean markBegun() {
    boolean news = !begun;
    begun = true;
    return news;
  }

  /** Returns whether that is news. */
  boolean markEnded() {
    boolean news = !ended;
    ended = true;
    return news;
  }

  boolean hasEnded() {
    return ended;
  }

  long unflushedBytes() {
    return unflushedBytes;
  }

  /** For how long it has carried blocks without delivering a byte. */
  long stalledNanos(long nowNanos) {
    return inFlight.isEmpty() ? 0 : nowNanos - deliveredAtNanos;
  }

  /** The stream is not to blame for the time up to now. */
  void excuse(long nowNanos) {
    deliveredAtNanos = nowNanos;
  }

  /** Takes ownership of the blocks, and calls back on the loop when the kernel has them. */
  void write(List<Outgoing> batch, Loop loop, Runnable flushed) {
    if (inFlight.isEmpty()) {
      excuse(System.nanoTime());
    }
    long nowNanos = System.nanoTime();
    long bytes = 0;
    for (Outgoing next : batch) {
      inFlight.add(new Sent(next.header, nowNanos));
      bytes += next.block.range().length();
    }
    unflushedBytes += bytes;
    long batchBytes = bytes;
    Runnable written =
        () -> {
          unflushedBytes -= batchBytes;
          batch.forEach(sent -> sent.block.budget().give(sent.block.range().length()));
          flushed.run();
        };
    channel
        .eventLoop()
        .execute(() -> writeNow(batch, batchBytes).addListener(done -> loop.execute(written)));
  }

  /** Small blocks are copied into one buffer, and so share TLS records. A large one is not. */
  private ChannelFuture writeNow(List<Outgoing> batch, long bytes) {
    boolean inMemory = batch.stream().allMatch(next -> next.block.data() instanceof ByteBuf);
    if (inMemory && batch.size() > 1 && bytes / batch.size() < SHARED_BELOW_BYTES) {
      ByteBuf shared = channel.alloc().directBuffer((int) bytes + batch.size() * BlockHeader.BYTES);
      for (Outgoing next : batch) {
        ByteBuf data = (ByteBuf) next.block.data();
        shared.writeBytes(next.header.toBytes()).writeBytes(data, next.header.dataBytes());
        data.release();
      }
      return channel.writeAndFlush(shared);
    }
    ChannelFuture last = channel.newSucceededFuture();
    for (Outgoing next : batch) {
      ReferenceCounted data = next.block.data();
      if (next.header.zeros()) {
        data.release();
        data = next.header.encode(channel.alloc());
      } else if (data instanceof ByteBuf buffer && buffer.readerIndex() >= BlockHeader.BYTES) {
        int start = buffer.readerIndex() - BlockHeader.BYTES;
        buffer.setBytes(start, next.header.toBytes()).readerIndex(start);
      } else {
        channel.write(next.header.encode(channel.alloc()));
      }
      last = channel.writeAndFlush(data);
    }
    return last;
  }

  int arrivingBytes() {
    return decoder.arrivingBytes();
  }

  void blockReceived() {
    receivedBlocks++;
  }

  Status.Received received() {
    return new Status.Received(id, receivedBlocks, decoder.receivedBytes());
  }

  void acknowledge(long blocks, long bytes) {
    if (blocks > acknowledgedBlocks + inFlight.size()) {
      throw new MalformedFrameException("an acknowledgement of blocks that were never sent");
    }
    for (; acknowledgedBlocks < blocks; acknowledgedBlocks++) {
      inFlight.remove();
    }
    if (bytes > deliveredBytes) {
      deliveredBytes = bytes;
      excuse(System.nanoTime());
    }
  }
}
