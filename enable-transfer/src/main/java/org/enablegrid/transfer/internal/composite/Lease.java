package org.enablegrid.transfer.internal.composite;

import static java.util.Objects.requireNonNull;

import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * A share asked of one member, on a handle of its own. A host serves its handles in the order
 * opened, and closing one withdraws just its ranges.
 */
final class Lease implements SourceFile.Events {
  /** What a range costs at least, so that tiny ones are bounded in number too. */
  private static final long SMALLEST_CHARGE_BYTES = 8192;

  final Member member;
  final Share share;
  final long startNanos = System.nanoTime();

  private final Scheduler scheduler;
  private final Copy copy;
  private final Gaps unreceived;
  private @Nullable SourceFile handle;
  private @Nullable Vetting vetting;
  private long askedOfMemberBytes;
  private long chargeBytes;
  private boolean heardFrom;

  Lease(Scheduler scheduler, Member member, Share share) {
    this.scheduler = scheduler;
    this.member = member;
    this.share = share;
    this.copy = requireNonNull(share.file.servedBy(member));
    this.unreceived = new Gaps(share.missing.ranges());
  }

  void start() {
    SourceFile opened = member.open(scheduler.roster.loop, copy.info(), this);
    handle = opened;
    for (Range range : unreceived.ranges()) {
      opened.read(range);
      chargeBytes += chargeBytes(range);
    }
    member.leasedBytes += chargeBytes;
    askedOfMemberBytes = member.leasedBytes;
    member.leases.add(this);
    share.leases.add(this);
    if (!copy.equals(share.file.reference())) {
      vetting = new Vetting(scheduler.roster, this, copy);
    }
  }

  static long chargeBytes(Range range) {
    return Math.max(SMALLEST_CHARGE_BYTES, range.length());
  }

  /** Whether its member has sent everything, right or wrong. */
  boolean isReceived() {
    return unreceived.isEmpty();
  }

  @Override
  public void block(Block block) {
    heardFrom = true;
    member.heard();
    if (!unreceived.fill(block.range())) {
      block.release();
      return;
    }
    if (isReceived()) {
      member.delivered(askedOfMemberBytes, System.nanoTime() - startNanos);
      leaveWindow();
    }
    if (vetting == null) {
      share.pass(this, block);
    } else {
      vetting.hold(block);
    }
  }

  /** Another member was quicker. One that has sent nothing must now show that it is there. */
  void overtaken() {
    member.window.overtaken();
    if (!heardFrom && member.state == Member.State.UP) {
      scheduler.roster.probe(member);
    }
  }

  @Override
  public void failed(TransferException failure) {
    if (Roster.concernsHost(failure)) {
      scheduler.roster.lost(member, failure);
    } else {
      copy.exclude(member, failure);
      giveBack();
    }
  }

  void giveBack() {
    close();
    share.gaveBack();
  }

  void close() {
    leaveWindow();
    if (vetting != null) {
      vetting.close();
    }
    member.leases.remove(this);
    share.leases.remove(this);
  }

  private void leaveWindow() {
    requireNonNull(handle).close();
    member.leasedBytes -= chargeBytes;
    chargeBytes = 0;
    scheduler.wake();
  }

  @Override
  public void digested(Range range, int crc) {}

  @Override
  public void sealed(int wholeCrc) {}
}
