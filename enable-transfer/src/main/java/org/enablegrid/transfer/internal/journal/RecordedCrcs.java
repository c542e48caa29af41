package org.enablegrid.transfer.internal.journal;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;

/**
 * The CRCs of what was written, and the version of the source that it came from. They let a resume
 * check its part without a source that can compute them, as a web server cannot.
 */
public record RecordedCrcs(long sourceStamp, List<Piece> pieces) {
  public static final RecordedCrcs NONE = new RecordedCrcs(0, List.of());

  private static final int PIECE_BYTES = 2 * Long.BYTES + Integer.BYTES;

  public record Piece(Range range, int crc) {}

  public RecordedCrcs {
    pieces = List.copyOf(pieces.subList(0, Math.min(pieces.size(), Journal.MAX_RANGES)));
  }

  /** What has been written now, and those of these pieces that it has not touched. */
  public RecordedCrcs with(FileInfo source, CrcLedger written) {
    List<Piece> all = new ArrayList<>();
    written.forEach((range, crc) -> all.add(new Piece(range, crc)));
    for (Piece piece : pieces) {
      if (written.isMissing(piece.range)) {
        all.add(piece);
      }
    }
    return new RecordedCrcs(stampOf(source), all);
  }

  /** These, if they are of that version. A source with neither time nor version has no identity. */
  public RecordedCrcs validFor(FileInfo source) {
    boolean identified = source.version() != 0 || !source.modified().equals(Instant.EPOCH);
    return identified && sourceStamp == stampOf(source) ? this : NONE;
  }

  /** Of a range that is wholly made of pieces. */
  public OptionalInt crcOf(Range range) {
    CrcLedger within = new CrcLedger();
    for (Piece piece : pieces) {
      if (range.contains(piece.range)) {
        within.addIfMissing(piece.range, piece.crc);
      }
    }
    return within.coveredBytes() == range.length()
        ? OptionalInt.of(within.wholeCrc())
        : OptionalInt.empty();
  }

  private static long stampOf(FileInfo source) {
    long stamp = source.version();
    Instant time = source.modified();
    for (long part : new long[] {source.sizeBytes(), time.getEpochSecond(), time.getNano()}) {
      stamp =
          (stamp ^ part) * 0x9E3779B97F4A7C15L; // Odd, so that a change in one part always shows.
    }
    return stamp;
  }

  int sizeBytes() {
    return pieces.isEmpty() ? 0 : Long.BYTES + Integer.BYTES + PIECE_BYTES * pieces.size();
  }

  void write(ByteBuffer out) {
    if (pieces.isEmpty()) {
      return;
    }
    out.putLong(sourceStamp).putInt(pieces.size());
    for (Piece piece : pieces) {
      out.putLong(piece.range.offset()).putLong(piece.range.length()).putInt(piece.crc);
    }
  }

  /** They are absent if only the journal's own CRC is left. */
  static RecordedCrcs read(ByteBuffer in) {
    if (in.remaining() <= Integer.BYTES) {
      return NONE;
    }
    long stamp = in.getLong();
    List<Piece> pieces = new ArrayList<>();
    for (int count = in.getInt(); count > 0; count--) {
      pieces.add(new Piece(new Range(in.getLong(), in.getLong()), in.getInt()));
    }
    return new RecordedCrcs(stamp, pieces);
  }
}
