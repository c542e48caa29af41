package org.enablegrid.internal.train;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One step of the probe protocol: a type and three numbers, big-endian. */
@SuppressWarnings("EnumOrdinal")
record Message(Type type, long first, long second, long third) {
  static final int BYTES = 1 + 3 * Long.BYTES;

  /** The order of the constants is the wire format. */
  enum Type {
    /** Opens a test: the version, and {@link PeerTest.Request} as flags. */
    HELLO,
    /** Accepts it, unless the first train does: how many bytes it may move. */
    GO,
    /** Declines it for now. */
    BUSY,
    /** Declines it for good: the version that the server speaks. */
    REFUSED,
    /** Leads a train: how many bytes follow. */
    TRAIN,
    /** Answers a train, so that its last acknowledgement is not held back. */
    GOT,
    /** The receiver asks for a stream. */
    SEND_STREAM,
    /** Ends the test: the RTT in nanoseconds, the rate in bit/s, and the trains' outcome. */
    RESULT
  }

  static Message of(Type type, long first) {
    return new Message(type, first, 0, 0);
  }

  static Message of(Trains.Result result) {
    return new Message(
        Type.RESULT, result.rttNanos(), result.bitsPerSecond(), result.outcome().ordinal());
  }

  static Message read(ByteBuffer bytes) throws IOException {
    return new Message(
        constant(Type.values(), bytes.get()), bytes.getLong(), bytes.getLong(), bytes.getLong());
  }

  ByteBuf writeTo(ByteBuf bytes) {
    return bytes.writeByte(type.ordinal()).writeLong(first).writeLong(second).writeLong(third);
  }

  Trains.Result toResult() throws IOException {
    return new Trains.Result(
        constant(Trains.Outcome.values(), expect(Type.RESULT).third), first, second);
  }

  Message expect(Type expected) throws IOException {
    if (type != expected) {
      throw new IOException("the peer sent " + type + " instead of " + expected);
    }
    return this;
  }

  private static <E> E constant(E[] constants, long index) throws IOException {
    if (index < 0 || index >= constants.length) {
      throw new IOException("the peer does not speak Enable's probe protocol");
    }
    return constants[(int) index];
  }
}
