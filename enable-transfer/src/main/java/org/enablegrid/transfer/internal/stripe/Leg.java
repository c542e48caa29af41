package org.enablegrid.transfer.internal.stripe;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import org.enablegrid.transfer.internal.endpoint.Carrier;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pair's part in one file: the ranges that it has been given, and has not yet placed. */
final class Leg implements Carrier.Events {

  private static final Logger LOG = LoggerFactory.getLogger(Leg.class);

  private record Given(Range range, long atNanos) {}

  final Lane lane;

  private final StripedFile file;
  private final Carrier carrier;

  /** By offset, oldest first. */
  private final Map<Long, Given> given = new LinkedHashMap<>();

  private Carrier.@Nullable Load load;
  private boolean joined;
  private boolean leftOut;

  Leg(StripedFile file, Lane lane, Carrier carrier) {
    this.file = file;
    this.lane = lane;
    this.carrier = carrier;
  }

  void prepare(long nowNanos) {
    if (!lane.rests(nowNanos)) {
      carrier.prepare();
    }
  }

  void open(Carrier.Job job, long nowNanos) {
    if (load == null && !leftOut && !lane.rests(nowNanos)) {
      load = carrier.open(job, this);
    }
  }

  boolean isOpen() {
    return load != null;
  }

  boolean isIdle() {
    return given.isEmpty();
  }

  boolean hasRoom() {
    return joined && lane.hasRoom();
  }

  void carry(Range range, long nowNanos) {
    given.put(range.offset(), new Given(range, nowNanos));
    lane.began(range.length(), nowNanos);
    requireNonNull(load).carry(range);
  }

  /** Whether the other would end the file sooner, even though it must send these ranges again. */
  boolean isOutrunBy(Leg other, long nowNanos) {
    if (isIdle() || !other.joined) {
      return false;
    }
    long waitedNanos = nowNanos - given.values().iterator().next().atNanos;
    return (other.lane.isIdle() && waitedNanos > 2 * other.lane.targetNanos())
        || lane.isStalledBeside(other.lane, nowNanos);
  }

  /**
   * It takes no more part in this file, so that nobody is still writing that when it is committed.
   */
  void giveUp() {
    LOG.debug("A pair is late, with {}; its ranges go to others", lane);
    leftOut = true;
    lane.startOver();
    close();
  }

  /** Returns its ranges to the file. */
  void close() {
    if (load != null) {
      load.close();
    }
    load = null;
    joined = false;
    for (Given unplaced : given.values()) {
      lane.dropped(unplaced.range.length());
      file.putBack(unplaced.range);
    }
    given.clear();
  }

  @Override
  public void joined() {
    joined = true;
    file.advance();
  }

  @Override
  public void placed(Range range, int crc) {
    Given asked = given.get(range.offset());
    if (asked != null && asked.range.length() == range.length()) {
      given.remove(range.offset());
      long nowNanos = System.nanoTime();
      lane.placed(range.length(), nowNanos - asked.atNanos, nowNanos);
      file.placed(range, crc);
    }
  }

  @Override
  public void failed(TransferException failure) {

    load = null;
    close();
    if (failure.code() == TransferException.Code.UNREACHABLE) {
      lane.rest(System.nanoTime());
    } else {
      leftOut = true;
    }
    file.failedAt(lane, failure);
  }
}
