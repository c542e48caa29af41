package org.enablegrid.transfer.internal.stripe;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Carrier;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.FileVersions;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.Source;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * A file whose ranges are carried into its shared copy, and which the copy's owner is told to
 * adopt. What no pair can carry is read from the plain source, and goes to the owner as blocks; a
 * failure that concerns the file itself shows there.
 */
final class StripedFile implements SourceFile {
  private final Stripes stripes;
  private final Source source;
  private final FileInfo info;
  private final Events events;
  private final List<Leg> legs = new ArrayList<>();
  private final ArrayDeque<Range> waiting = new ArrayDeque<>(1);
  private final CrcLedger ledger = new CrcLedger();
  private @Nullable Copy copy;
  private Carrier.@Nullable Job job;
  private @Nullable SourceFile plain;
  private long waitingBytes;

  /** Under a rate limit a round may end after one range, so the next begins where it stopped. */
  private int nextLeg;

  private boolean striping;
  private boolean sharing;
  private boolean sealing;
  private boolean closed;

  private record Copy(SinkFile owner, FilePath path) {}

  StripedFile(
      Stripes stripes, Source source, List<Carrier> carriers, FileInfo info, Events events) {
    this.stripes = stripes;
    this.source = source;
    this.info = info;
    this.events = events;
    for (int i = 0; i < carriers.size(); i++) {
      legs.add(new Leg(this, stripes.lane(i), carriers.get(i)));
    }
  }

  @Override
  public void feeds(SinkFile destination, FilePath path) {
    copy = new Copy(destination, path);
    striping = true;
  }

  @Override
  public void read(Range range) {
    long start = range.offset() + Math.floorMod(-range.offset(), Lane.ALIGN_BYTES);
    long end =
        range.end() == info.sizeBytes()
            ? range.end()
            : range.end() - range.end() % Lane.ALIGN_BYTES;
    if (!striping || start >= end) {
      readPlainly(range);
      return;
    }
    Range aligned = Range.between(start, end);
    range.without(List.of(aligned)).forEach(this::readPlainly);
    waiting.add(aligned);
    waitingBytes += aligned.length();
    stripes.add(this);
  }

  private void readPlainly(Range range) {
    stripes.charge(range.length());
    plain().read(range);
  }

  @Override
  public void digest(Range range) {
    plain().digest(range);
  }

  private SourceFile plain() {
    if (plain == null) {
      plain = source.read(info, new PlainEvents());
    }
    return plain;
  }

  /** Its turn is near: has the copy shared, and then joined by each pair that is not resting. */
  void openLegs() {
    long nowNanos = System.nanoTime();
    Carrier.Job known = job;
    if (known != null) {
      legs.forEach(leg -> leg.open(known, nowNanos));
      stopIfNoLegIsLeft();
    } else if (!sharing) {
      sharing = true;
      legs.forEach(leg -> leg.prepare(nowNanos));
      stripes.loop().when(requireNonNull(copy).owner.share(), this::shared, this::fail);
    }
  }

  private void shared(String mark) {
    if (mark.isEmpty()) {
      stopStriping();
    } else if (striping) {
      job = new Carrier.Job(info, requireNonNull(copy).path, mark);
      openLegs();
    }
  }

  private void stopIfNoLegIsLeft() {
    if (legs.stream().noneMatch(Leg::isOpen)) {
      stopStriping();
    }
  }

  private void stopStriping() {
    if (striping) {
      striping = false;
      waiting.forEach(this::readPlainly);
      waiting.clear();
      stripes.remove(this);
    }
  }

  long waitingBytes() {
    return waitingBytes;
  }

  /** Gives one range to each pair that has room, and returns whether any had. */
  boolean dealRound(long nowNanos) {
    boolean dealt = false;
    int first = nextLeg;
    for (int turn = 0; turn < legs.size(); turn++) {
      Leg leg = legs.get((first + turn) % legs.size());
      if (!waiting.isEmpty() && leg.hasRoom() && stripes.isWithinLimit(nowNanos)) {
        nextLeg = (first + turn + 1) % legs.size();
        leg.carry(take(stripes.rangeBytes(leg.lane)), nowNanos);
        dealt = true;
      }
    }
    return dealt;
  }

  private Range take(long bytes) {
    Range first = waiting.remove();
    if (first.length() > bytes) {
      waiting.addFirst(first.tail(bytes));
    }
    Range taken = first.head(bytes);
    waitingBytes -= taken.length();
    stripes.charge(taken.length());
    return taken;
  }

  void putBack(Range range) {
    waiting.addFirst(range);
    waitingBytes += range.length();
  }

  /** Once all is given out, a pair that holds up the end loses its ranges to the others. */
  void dropStraggler(long nowNanos) {
    for (Leg leg : legs) {
      if (waiting.isEmpty() && legs.stream().anyMatch(other -> leg.isOutrunBy(other, nowNanos))) {
        leg.giveUp();
      }
    }
  }

  void placed(Range range, int crc) {
    ledger.addIfMissing(range, crc);
    requireNonNull(copy).owner.adopt(range, crc);
    advance();
    sealIfCovered();
  }

  /** Only what others can make up for is the pair's own failure. */
  void failedAt(Lane lane, TransferException failure) {
    if (legs.stream().anyMatch(Leg::isOpen)) {
      stripes.leftOut(lane, failure);
    }
    advance();
  }

  /** A pair has joined, placed a range or failed. */
  void advance() {
    if (waiting.isEmpty() && legs.stream().allMatch(Leg::isIdle)) {
      legs.forEach(Leg::close);
      stripes.remove(this);
    } else {
      stopIfNoLegIsLeft();
    }
    stripes.deal();
  }

  /** Any write would have changed the version, so every pair has read the same file. */
  private void sealIfCovered() {
    if (!sealing && ledger.coveredBytes() == info.sizeBytes()) {
      sealing = true;
      stripes.loop().when(source.stat(info.path()), this::seal, this::fail);
    }
  }

  private void seal(Optional<FileInfo> found) {
    if (found.filter(now -> FileVersions.isUnchanged(info, now)).isEmpty()) {
      fail(Failures.changed(info.path()));
    } else if (!closed) {
      events.sealed(ledger.wholeCrc());
    }
  }

  private void fail(TransferException failure) {
    if (!closed) {
      close();
      events.failed(failure);
    }
  }

  @Override
  public void close() {
    closed = true;
    striping = false;
    legs.forEach(Leg::close);
    waiting.clear();
    stripes.remove(this);
    if (plain != null) {
      plain.close();
    }
  }

  private final class PlainEvents implements Events {
    @Override
    public void block(Block block) {
      ledger.addMissing(block);
      events.block(block);
      sealIfCovered();
    }

    @Override
    public void digested(Range range, int crc) {
      ledger.addIfMissing(range, crc);
      events.digested(range, crc);
      sealIfCovered();
    }

    @Override
    public void sealed(int wholeCrc) {}

    @Override
    public void failed(TransferException failure) {
      fail(failure);
    }
  }
}
