package org.enablegrid.internal.train;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One step of the probe protocol: a type and two numbers, 17 bytes, big-endian. */
record Message(Type type, long first, long second) {
  static final int BYTES = 17;

  /** The order of the constants is the wire format. */
  enum Type {
    /** Opens a test: the version, and {@link PeerTest.Request} as flags. */
    HELLO,
    /** Accepts it: how many bytes it may move. */
    GO,
    /** Declines it for now. */
    BUSY,
    /** Declines it for good: the version that the server speaks. */
    REFUSED,
    /** The receiver asks for a train: its bytes. */
    SEND_TRAIN,
    /** Leads a train: the sender's pacing rate in bit/s, 0 if unknown, -1 if it cannot burst. */
    TRAIN,
    /** The receiver asks for a stream. */
    SEND_STREAM,
    /** The receiver ends the test: the RTT in nanoseconds and the rate in bit/s, or 0. */
    RESULT
  }

  static Message read(ByteBuffer bytes) throws IOException {
    int type = bytes.get();
    if (type < 0 || type >= Type.values().length) {
      throw new IOException("the peer does not speak Enable's probe protocol");
    }
    return new Message(Type.values()[type], bytes.getLong(), bytes.getLong());
  }

  @SuppressWarnings("EnumOrdinal")
  ByteBuf toBytes() {
    return Unpooled.wrappedBuffer(
        ByteBuffer.allocate(BYTES)
            .put((byte) type.ordinal())
            .putLong(first)
            .putLong(second)
            .array());
  }

  Message expect(Type expected) throws IOException {
    if (type != expected) {
      throw new IOException("the peer sent " + type + " instead of " + expected);
    }
    return this;
  }
}
