package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * What precedes each block in extended block mode (GFD.20, 3.4).
 *
 * @param offset in the header that ends a file, the number of connections that carried it
 */
record BlockHeader(int flags, long lengthBytes, long offset) {
  static final int BYTES = 17;
  static final int END_OF_FILE = 64;
  static final int SUSPECT = 32;
  static final int RESTART_MARKER = 16;
  static final int END_OF_DATA = 8;
  static final int WILL_CLOSE = 4;

  /** Null if the connection ends between blocks. */
  static @Nullable BlockHeader read(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(BYTES);
    if (bytes.length == 0) {
      return null;
    }
    if (bytes.length < BYTES) {
      throw new EOFException("a data connection ended within a block's header");
    }
    ByteBuffer fields = ByteBuffer.wrap(bytes);
    BlockHeader header = new BlockHeader(fields.get() & 0xFF, fields.getLong(), fields.getLong());
    if (header.has(END_OF_FILE)) {
      // Its count is unused.
      return new BlockHeader(header.flags, 0, header.offset);
    }
    if ((header.lengthBytes | header.offset | (header.offset + header.lengthBytes)) < 0
        || header.has(RESTART_MARKER)) {
      throw Faults.malformed("the block", header.toString());
    }
    if (header.has(SUSPECT)) {
      throw new TransferException(
          TransferException.Code.CORRUPT, "the server marked a block as suspect; tell the site");
    }
    return header;
  }

  boolean has(int flag) {
    return (flags & flag) != 0;
  }

  byte[] toBytes() {
    return ByteBuffer.allocate(BYTES)
        .put((byte) flags)
        .putLong(lengthBytes)
        .putLong(offset)
        .array();
  }
}
