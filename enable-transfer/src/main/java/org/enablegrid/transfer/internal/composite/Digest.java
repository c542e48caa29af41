package org.enablegrid.transfer.internal.composite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Asks a file's reference for the CRCs of some ranges, which do not overlap. */
final class Digest extends Question implements SourceFile.Events {
  interface Events {
    default void piece(Range range, int crc) {}

    default void complete(CrcLedger crcs) {}
  }

  private final PooledFile file;
  private final Copy copy;
  private final List<Range> ranges;
  private final long totalBytes;
  private final Events events;
  private final CrcLedger crcs = new CrcLedger();
  private @Nullable SourceFile handle;

  Digest(Roster roster, PooledFile file, Copy copy, List<Range> ranges, Events events) {
    super(roster, copy.replica);
    this.file = file;
    this.copy = copy;
    this.ranges = List.copyOf(ranges);
    this.totalBytes = ranges.stream().mapToLong(Range::length).sum();
    this.events = events;
  }

  List<Range> unanswered() {
    List<Range> missing = new ArrayList<>();
    ranges.forEach(range -> missing.addAll(crcs.missing(range)));
    return missing;
  }

  @Override
  @Nullable TransferException objectionTo(Member member) {
    return copy.objectionTo(member);
  }

  @Override
  void askOf(Member member) {
    SourceFile opened = member.open(roster.loop, copy.info(), this);
    handle = opened;
    unanswered().forEach(opened::digest);
  }

  @Override
  void withdraw() {
    requireNonNull(handle).close();
  }

  @Override
  void unanswerable(TransferException why) {
    file.unusable(copy, why);
  }

  @Override
  public void digested(Range range, int crc) {
    host().heard();
    if (crcs.addIfMissing(range, crc)) {
      boolean complete = crcs.coveredBytes() >= totalBytes;
      if (complete) {
        end();
      }
      events.piece(range, crc);
      if (complete) {
        events.complete(crcs);
      }
    }
  }

  @Override
  public void failed(TransferException failure) {
    if (Roster.concernsHost(failure)) {
      roster.lost(host(), failure);
    } else {
      copy.exclude(host(), failure);
      ask();
    }
  }

  @Override
  public void block(Block block) {
    block.release();
  }

  @Override
  public void sealed(int wholeCrc) {}
}
