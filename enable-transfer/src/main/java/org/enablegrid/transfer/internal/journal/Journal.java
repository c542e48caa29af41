package org.enablegrid.transfer.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/**
 * Who last wrote a staged file, and which ranges. It is only a hint: a resume rereads those ranges
 * at both ends, so a journal need not be flushed, and a damaged one just means starting again.
 *
 * @param owner names the transfer to people
 * @param ownerId is the same at each host to which that transfer turns
 */
public record Journal(
    String owner, List<Range> ranges, String ownerId, Sharing sharing, RecordedCrcs crcs) {
  public static final int MAX_RANGES = 4096;

  /** A file up to this size has none, as it is quicker to send again than to journal. */
  public static final long LARGEST_UNJOURNALLED_BYTES = 1 << 20;

  private static final int MAGIC = 0x45474A4C; // "EGJL"
  private static final int VERSION = 1;

  /** Keeps the first ranges if there are too many. */
  public Journal {
    ranges = List.copyOf(ranges.subList(0, Math.min(ranges.size(), MAX_RANGES)));
  }

  public Journal(String owner, List<Range> ranges, String ownerId, Sharing sharing) {
    this(owner, ranges, ownerId, sharing, RecordedCrcs.NONE);
  }

  public byte[] toBytes() {
    byte[] name = owner.getBytes(UTF_8);
    byte[] id = ownerId.getBytes(UTF_8);
    byte[] mark = sharing.mark().getBytes(UTF_8);
    ByteBuffer out =
        ByteBuffer.allocate(
            7 * Integer.BYTES
                + name.length
                + id.length
                + mark.length
                + crcs.sizeBytes()
                + 2 * Long.BYTES * (ranges.size() + 1));
    out.putInt(MAGIC).putInt(VERSION).putInt(name.length).put(name).putInt(ranges.size());
    ranges.forEach(range -> out.putLong(range.offset()).putLong(range.length()));
    out.putInt(id.length).put(id).putInt(mark.length).put(mark);
    out.putLong(sharing.sourceVersion()).putLong(sharing.staleBytes());
    crcs.write(out);
    return out.putInt(Crc32c.of(out.duplicate().flip())).array();
  }

  /**
   * Reads the journal of {@code file}; empty if it is damaged.
   *
   * @throws TransferException if a newer release wrote it
   */
  public static Optional<Journal> parse(byte[] bytes, FilePath file) throws TransferException {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      if (in.getInt() != MAGIC) {
        return Optional.empty();
      }
      int version = in.getInt();
      if (version > VERSION && isIntact(bytes)) {
        throw new TransferException(
            TransferException.Code.INCOMPATIBLE,
            "the unfinished copy of "
                + file
                + " has a journal of version "
                + version
                + ", and this release reads version "
                + VERSION
                + "; finish it with the newer release");
      }
      return isIntact(bytes) ? Optional.of(parseBody(in)) : Optional.empty();
    } catch (BufferUnderflowException | IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  /** Every version ends with the CRC32C of all that precedes it. */
  private static boolean isIntact(byte[] bytes) {
    int end = bytes.length - Integer.BYTES;
    return Crc32c.of(ByteBuffer.wrap(bytes, 0, end)) == ByteBuffer.wrap(bytes).getInt(end);
  }

  private static Journal parseBody(ByteBuffer in) {
    String owner = text(in);
    List<Range> ranges = new ArrayList<>();
    for (int count = in.getInt(); count > 0; count--) {
      ranges.add(new Range(in.getLong(), in.getLong()));
    }
    return new Journal(
        owner,
        ranges,
        text(in),
        new Sharing(text(in), in.getLong(), in.getLong()),
        RecordedCrcs.read(in));
  }

  private static String text(ByteBuffer in) {
    int lengthBytes = in.getInt();
    int start = in.position();
    in.position(start + lengthBytes);
    return UTF_8.decode(in.duplicate().flip().position(start)).toString();
  }

  /** The listed ranges that lie within a file of this size, in order and without overlap. */
  public List<Range> within(long sizeBytes) {
    Range whole = new Range(0, sizeBytes);
    List<Range> sorted = new ArrayList<>(ranges);
    sorted.sort(Comparator.comparingLong(Range::offset));
    return whole.without(whole.without(sorted));
  }
}
