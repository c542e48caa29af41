package org.enablegrid.transfer.internal.composite;

import java.util.ArrayDeque;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.jspecify.annotations.Nullable;

/** Holds back a lease from a replica until its CRCs prove equal to the reference's. */
final class Vetting implements Digest.Events {
  private final Lease lease;
  private final Copy copy;
  private final Range firstRange;
  private final Digest digest;
  private final ArrayDeque<Block> held = new ArrayDeque<>();
  private final CrcLedger received = new CrcLedger();
  private @Nullable CrcLedger expected;

  Vetting(Roster roster, Lease lease, Copy copy) {
    PooledFile file = lease.share.file;
    List<Range> ranges = lease.share.missing.ranges();
    this.lease = lease;
    this.copy = copy;
    this.firstRange = ranges.get(0);
    this.digest = new Digest(roster, file, file.reference(), ranges, this);
    digest.ask();
  }

  /** Takes ownership of the block. */
  void hold(Block block) {
    received.addMissing(block);
    // Left in the session's budget, parts of leases could fill it and keep their own rest out.
    block.budget().give(block.range().length());
    lease.member.unvettedBytes += block.range().length();
    held.add(block);
    judge();
  }

  private Block takeBack() {
    Block block = held.remove();
    block.budget().take(block.range().length());
    lease.member.unvettedBytes -= block.range().length();
    return block;
  }

  @Override
  public void complete(CrcLedger crcs) {
    expected = crcs;
    judge();
  }

  private void judge() {
    if (expected == null || !lease.isReceived()) {
      return;
    }
    if (received.agreesWith(expected)) {
      while (!held.isEmpty()) {
        lease.share.pass(lease, takeBack());
      }
    } else {
      lease.giveBack();
      lease.share.file.disagrees(copy, "at or after byte " + firstRange.offset());
    }
  }

  void close() {
    digest.end();
    while (!held.isEmpty()) {
      takeBack().release();
    }
  }
}
