package org.enablegrid.transfer.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * The first frame of every TLS connection. Each says it all, so that whichever comes first can
 * begin the session, and none waits a round trip for another.
 *
 * @param streamId {@link #CONTROL}, or a data stream's number, which is never used twice
 * @param rejoining whether the session has been welcomed, and so must not be begun anew
 * @param transferId the same in each session of one transfer
 * @param transferDescription names the transfer to others that it keeps out
 */
public record Hello(
    SessionKey key,
    int streamId,
    boolean rejoining,
    String token,
    String transferId,
    String transferDescription,
    Terms terms) {
  public static final int CONTROL = 0;

  private static final int VERSION = 1;
  private static final int MAX_BYTES = 32 << 10;
  private static final int MAX_DESCRIPTION_CHARS = 200;

  public ByteBuf toFrame() {
    FrameWriter frame = new FrameWriter(FrameType.HELLO).number(VERSION);
    key.write(frame);
    frame.number(streamId).flag(rejoining).text(token).text(transferId).text(transferDescription);
    terms.write(frame);
    return Unpooled.wrappedBuffer(frame.toFrame());
  }

  /**
   * Takes a hello off a connection's input; null until it is whole.
   *
   * @throws TransferException if it is of another version
   */
  public static @Nullable Hello read(ByteBuf input) throws TransferException {
    FrameReader frame = FrameReader.next(input, MAX_BYTES);
    if (frame == null) {
      return null;
    }
    if (frame.type() != FrameType.HELLO) {
      throw new MalformedFrameException("no hello");
    }
    long version = frame.number();
    if (version != VERSION) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          "the server speaks version "
              + VERSION
              + " of the block protocol, not "
              + version
              + "; upgrade it");
    }
    return new Hello(
        SessionKey.read(frame),
        frame.smallNumber(),
        frame.flag(),
        frame.text(),
        brief(frame.text()),
        brief(frame.text()),
        Terms.read(frame));
  }

  private static String brief(String text) {
    return text.substring(0, Math.min(text.length(), MAX_DESCRIPTION_CHARS));
  }

  /** The answer to a control connection that is turned away. */
  public static ByteBuf refusal(TransferException why) {
    return Unpooled.wrappedBuffer(new FrameWriter(FrameType.REFUSED).failure(why).toFrame());
  }

  @Override
  public String toString() {
    return "hello of stream " + streamId + " in session " + key.id();
  }
}
