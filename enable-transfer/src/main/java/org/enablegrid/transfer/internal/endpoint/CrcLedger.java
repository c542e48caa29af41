package org.enablegrid.transfer.internal.endpoint;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;

/**
 * The ranges of a file seen so far, with their CRCs. Neighbours merge as they meet, so memory
 * follows the number of gaps, and the last range left carries the CRC of the whole file.
 */
public final class CrcLedger {
  private record Piece(Range range, int crc) {
    Piece followedBy(Piece next) {
      return new Piece(
          Range.between(range.offset(), next.range.end()),
          Crc32c.combine(crc, next.crc, next.range.length()));
    }
  }

  private final TreeMap<Long, Piece> pieces = new TreeMap<>();
  private long coveredBytes;

  /** The parts of a range that have not been seen. */
  public List<Range> missing(Range range) {
    Long before = pieces.floorKey(range.offset());
    List<Range> seen = new ArrayList<>();
    for (Piece piece :
        pieces.subMap(before == null ? range.offset() : before, range.end()).values()) {
      seen.add(piece.range);
    }
    return range.without(seen);
  }

  /** Whether none of a range has been seen. False for an empty one. */
  public boolean isMissing(Range range) {
    List<Range> gaps = missing(range);
    return gaps.size() == 1 && gaps.get(0).length() == range.length();
  }

  /** Records a range that is wholly {@link #missing}. */
  public void add(Range range, int crc) {
    Piece piece = new Piece(range, crc);
    Map.Entry<Long, Piece> before = pieces.lowerEntry(range.offset());
    if (before != null && before.getValue().range.end() == range.offset()) {
      piece = before.getValue().followedBy(piece);
    }
    Piece after = pieces.remove(range.end());
    if (after != null) {
      piece = piece.followedBy(after);
    }
    pieces.put(piece.range.offset(), piece);
    coveredBytes += range.length();
  }

  /** Records a range if it is wholly missing, and returns whether it was. */
  public boolean addIfMissing(Range range, int crc) {
    boolean whole = isMissing(range);
    if (whole) {
      add(range, crc);
    }
    return whole;
  }

  /** Records the missing parts of a block, and returns them. */
  public List<Range> addMissing(Block block) {
    List<Range> gaps = missing(block.range());
    for (Range gap : gaps) {
      add(gap, gap.length() == block.range().length() ? block.crc() : Crc32c.of(block.bytes(gap)));
    }
    return gaps;
  }

  /** Whether both have seen the same ranges, with the same CRCs. */
  public boolean agreesWith(CrcLedger other) {
    for (Piece piece : pieces.values()) {
      Piece twin = other.pieces.get(piece.range.offset());
      if (twin == null || twin.range.length() != piece.range.length() || twin.crc != piece.crc) {
        return false;
      }
    }
    return coveredBytes == other.coveredBytes;
  }

  public long coveredBytes() {
    return coveredBytes;
  }

  public int rangeCount() {
    return pieces.size();
  }

  public List<Range> ranges() {
    List<Range> ranges = new ArrayList<>();
    pieces.values().forEach(piece -> ranges.add(piece.range));
    return ranges;
  }

  /** Each range with its CRC, in order. */
  public void forEach(ObjIntConsumer<Range> action) {
    pieces.values().forEach(piece -> action.accept(piece.range, piece.crc));
  }

  /** The file's CRC, once every byte is covered. That of an empty file is 0. */
  public int wholeCrc() {
    return pieces.isEmpty() ? 0 : pieces.firstEntry().getValue().crc;
  }
}
