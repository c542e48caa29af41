package org.enablegrid.transfer.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of one frame, trusting none. Bytes left over are ignored, so that a later
 * release can append fields.
 */
public final class FrameReader {
  /** The longest control frame, after its length. */
  static final int MAX_FRAME_BYTES = 256 << 10;

  private final byte[] bytes;
  private int position = 1;
  private long itemsLeft = Long.MAX_VALUE;

  /**
   * @param bytes a frame without its length
   */
  FrameReader(byte[] bytes) {
    if (bytes.length == 0) {
      throw new MalformedFrameException("an empty frame");
    }
    this.bytes = bytes;
  }

  /** Takes the next frame off a connection's input; null until it is whole. */
  static @Nullable FrameReader next(ByteBuf input, int maxBytes) {
    if (input.readableBytes() < Integer.BYTES) {
      return null;
    }
    long length = input.getUnsignedInt(input.readerIndex());
    if (length > maxBytes) {
      throw new MalformedFrameException(
          "a frame of " + length + " bytes, over the limit of " + maxBytes);
    }
    if (input.readableBytes() < Integer.BYTES + length) {
      return null;
    }
    byte[] frame = new byte[(int) length];
    input.skipBytes(Integer.BYTES).readBytes(frame);
    return new FrameReader(frame);
  }

  /** Bounds the items of all its lists together, for a frame that was joined from many. */
  void limitItems(long most) {
    itemsLeft = most;
  }

  int type() {
    return Byte.toUnsignedInt(bytes[0]);
  }

  long signedNumber() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE && position < bytes.length; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw malformed("a broken number");
  }

  long number() {
    long value = signedNumber();
    if (value < 0) {
      throw malformed("a negative number");
    }
    return value;
  }

  int number(int most) {
    long value = number();
    if (value > most) {
      throw malformed(value + " where at most " + most + " may stand");
    }
    return (int) value;
  }

  int smallNumber() {
    return number(Integer.MAX_VALUE);
  }

  boolean flag() {
    return number() != 0;
  }

  int crc() {
    return (int) number();
  }

  byte[] bytes() {
    int length = smallNumber();
    if (length > bytes.length - position) {
      throw malformed("a string that runs past the end");
    }
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  /** Text that is safe to print: control characters are replaced. */
  String text() {
    char[] text = new String(bytes(), UTF_8).toCharArray();
    for (int i = 0; i < text.length; i++) {
      if (Character.isISOControl(text[i]) || Character.getType(text[i]) == Character.FORMAT) {
        text[i] = '?';
      }
    }
    return new String(text);
  }

  FilePath path() {
    try {
      return FilePath.of(bytes());
    } catch (IllegalArgumentException e) {
      throw malformed("a forbidden path");
    }
  }

  Range range() {
    long offset = number();
    long length = number();
    if (offset + length < 0) {
      throw malformed("a range past any file");
    }
    return new Range(offset, length);
  }

  <T> T choice(List<T> choices) {
    return choices.get(number(choices.size() - 1));
  }

  <T> List<T> list(Function<FrameReader, T> element) {
    List<T> values = new ArrayList<>();
    int count = number(bytes.length);
    itemsLeft -= count;
    if (itemsLeft < 0) {
      throw new IllegalArgumentException(
          "the order lists more than the server's memory holds; split the list of files");
    }
    for (; count > 0; count--) {
      values.add(element.apply(this));
    }
    return values;
  }

  FileInfo info() {
    FileInfo info = FileInfo.of(path(), choice(Choices.KINDS), number(), instant(), number(07777));
    return info.withVersion(signedNumber()).withLinkTarget(linkTarget());
  }

  private Instant instant() {
    long seconds = signedNumber();
    if (seconds < Instant.MIN.getEpochSecond() || seconds > Instant.MAX.getEpochSecond()) {
      throw malformed("an impossible time");
    }
    return Instant.ofEpochSecond(seconds, number(999_999_999));
  }

  private byte[] linkTarget() {
    byte[] target = bytes();
    if (target.length > FilePath.MAX_BYTES) {
      throw malformed("a link of " + target.length + " bytes");
    }
    return target;
  }

  /** A code that this release does not know counts as a failure of the peer's storage. */
  TransferException failure() {
    int number = smallNumber();
    TransferException.Code code = TransferException.Code.STORAGE;
    for (TransferException.Code known : TransferException.Code.values()) {
      code = known.number() == number ? known : code;
    }
    return new TransferException(code, text());
  }

  KernelLimits kernel() {
    return new KernelLimits(
        smallNumber(),
        smallNumber(),
        smallNumber(),
        smallNumber(),
        text(),
        list(FrameReader::text),
        smallNumber());
  }

  private MalformedFrameException malformed(String what) {
    return new MalformedFrameException("a frame of type " + type() + " with " + what);
  }
}
