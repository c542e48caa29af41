package org.enablegrid.internal.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/**
 * Follows the framing of TLS records, so that a {@link WakeThreshold} knows what the current one
 * lacks. It must see a connection's bytes from the first of TLS on, below the TLS handler.
 */
public final class TlsRecords extends ChannelInboundHandlerAdapter {
  /** A type, a version and a length of two bytes (RFC 8446, 5.1). */
  private static final int HEADER_BYTES = 5;

  private int heldBytes;
  private int lengthBytes;

  /** What has come of a record that is not yet whole. */
  int heldBytes() {
    return heldBytes;
  }

  /** What must still come before any of it can be read; 0 while that is not known. */
  int dueBytes() {
    return heldBytes < HEADER_BYTES ? 0 : HEADER_BYTES + lengthBytes - heldBytes;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    for (int index = bytes.readerIndex(); index < bytes.writerIndex(); ) {
      int step = 1;
      if (heldBytes < HEADER_BYTES) {
        lengthBytes = (lengthBytes << Byte.SIZE | bytes.getUnsignedByte(index)) & 0xFFFF;
      } else {
        step = Math.min(dueBytes(), bytes.writerIndex() - index);
      }
      index += step;
      heldBytes = (heldBytes + step) % (HEADER_BYTES + lengthBytes);
    }
    context.fireChannelRead(message);
  }
}
