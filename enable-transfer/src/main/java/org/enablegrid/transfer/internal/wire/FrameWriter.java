package org.enablegrid.transfer.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** Builds one control frame: its length in four bytes, its type in one, then fields. */
final class FrameWriter {
  private byte[] bytes = new byte[64];
  private int size = Integer.BYTES;

  FrameWriter(int type) {
    bytes[size++] = (byte) type;
  }

  /** Seven bits a byte, lowest first; the top bit says that more follow. */
  FrameWriter number(long value) {
    reserve(10);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  FrameWriter flag(boolean value) {
    return number(value ? 1 : 0);
  }

  FrameWriter crc(int value) {
    return number(Integer.toUnsignedLong(value));
  }

  FrameWriter bytes(byte[] value) {
    number(value.length);
    reserve(value.length);
    System.arraycopy(value, 0, bytes, size, value.length);
    size += value.length;
    return this;
  }

  FrameWriter text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  FrameWriter path(FilePath path) {
    return bytes(path.toBytes());
  }

  FrameWriter range(Range range) {
    return number(range.offset()).number(range.length());
  }

  <T> FrameWriter choice(List<T> choices, T value) {
    return number(choices.indexOf(value));
  }

  <T> FrameWriter list(Collection<T> values, BiConsumer<FrameWriter, T> element) {
    number(values.size());
    values.forEach(value -> element.accept(this, value));
    return this;
  }

  FrameWriter info(FileInfo info) {
    Instant modified = info.modified();
    return path(info.path())
        .choice(Choices.KINDS, info.kind())
        .number(info.sizeBytes())
        .number(modified.getEpochSecond())
        .number(modified.getNano())
        .number(info.mode())
        .number(info.version())
        .bytes(info.linkTarget());
  }

  FrameWriter failure(TransferException failure) {
    return number(failure.code().number()).text(failure.getMessage());
  }

  FrameWriter kernel(KernelLimits kernel) {
    return number(kernel.autoReceiveBytes())
        .number(kernel.autoSendBytes())
        .number(kernel.maxReceiveRequestBytes())
        .number(kernel.maxSendRequestBytes())
        .text(kernel.defaultCongestion())
        .list(kernel.allowedCongestion(), FrameWriter::text)
        .number(kernel.cores());
  }

  int sizeBytes() {
    return size;
  }

  byte[] toFrame() {
    byte[] frame = Arrays.copyOf(bytes, size);
    ByteBuffer.wrap(frame).putInt(size - Integer.BYTES);
    return frame;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
  }
}
