package org.enablegrid.transfer.internal.composite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * One file, read from whichever members have it. Every byte that it passes on was read or digested
 * by the reference, which then found the file unchanged, so their CRCs add up to the seal.
 */
final class PooledFile implements SourceFile {
  final Set<Share> shares = new LinkedHashSet<>(2);

  private final Scheduler scheduler;
  private final Roster roster;
  private final long order;
  private final long sizeBytes;
  private final Events events;
  private final Copies copies;
  private final ArrayDeque<Range> queue = new ArrayDeque<>(1);
  private final List<Range> toDigest = new ArrayList<>(0);
  private final List<Digest> digests = new ArrayList<>(0);
  private final CrcLedger passed = new CrcLedger();
  private @Nullable Copy reference;

  /** The copy known to hold all that has been passed on. Work waits until it is the reference. */
  private @Nullable Copy witness;

  private @Nullable Digest audit;
  private boolean reviewPosted;
  private boolean sealed;
  private boolean closed;

  /**
   * @param order lower goes first
   */
  PooledFile(Scheduler scheduler, long order, FileInfo info, Events events) {
    this.scheduler = scheduler;
    this.roster = scheduler.roster;
    this.order = order;
    this.sizeBytes = info.sizeBytes();
    this.events = events;
    this.copies = new Copies(roster, info, this::review);
    scheduler.files.add(this);
    reviewSoon();
  }

  long order() {
    return order;
  }

  Copy reference() {
    return requireNonNull(reference);
  }

  @Override
  public void read(Range range) {
    if (range.length() > 0) {
      queue.add(range);
      reviewSoon();
    }
  }

  @Override
  public void digest(Range range) {
    if (range.length() > 0) {
      toDigest.add(range);
      reviewSoon();
    }
  }

  void requeue(List<Range> ranges) {
    for (int i = ranges.size() - 1; i >= 0; i--) {
      queue.addFirst(ranges.get(i));
    }
    reviewSoon();
  }

  void reviewSoon() {
    if (!reviewPosted) {
      reviewPosted = true;
      roster.loop.execute(
          () -> {
            reviewPosted = false;
            review();
          });
    }
  }

  /** Settles who decides and who serves, and sets to work what can be. */
  private void review() {
    // A file that only awaits its commit needs no member.
    if (closed || (sealed && queue.isEmpty() && shares.isEmpty() && toDigest.isEmpty())) {
      return;
    }
    Copy chosen;
    try {
      chosen = copies.choose();
    } catch (TransferException e) {
      fail(e);
      return;
    }
    if (!Objects.equals(chosen, reference)) {
      callBackWork();
      reference = chosen;
    }
    if (chosen == null) {
      return;
    }
    if (witness == null || passed.coveredBytes() == 0 || chosen.equals(witness)) {
      witness = chosen;
      work(chosen);
    } else if (audit == null) {
      startAudit(chosen, witness);
    }
  }

  private void work(Copy chosen) {
    if (!toDigest.isEmpty()) {
      Digest digest = new Digest(roster, this, chosen, toDigest, new PassDigests());
      toDigest.clear();
      digests.add(digest);
      digest.ask();
    }
    for (Member member : roster.members) {
      if (hasWorkFor(member)) {
        member.offers.add(this);
        scheduler.wake();
      }
    }
    sealIfWhole();
  }

  /** A new reference goes on only if it holds what has been passed on, so two are never mixed. */
  private void startAudit(Copy chosen, Copy former) {
    Digest.Events outcome =
        new Digest.Events() {
          @Override
          public void complete(CrcLedger crcs) {
            audit = null;
            if (crcs.agreesWith(passed)) {
              witness = chosen;
              review();
            } else {
              differ(chosen, former, "in content");
            }
          }
        };
    audit = new Digest(roster, this, chosen, passed.ranges(), outcome);
    audit.ask();
  }

  /** A copy's bytes are not the reference's. */
  void disagrees(Copy copy, String where) {
    differ(copy, reference(), where);
  }

  private void differ(Copy copy, Copy trusted, String how) {
    copies.differ(copy, trusted, how);
    if (trusted.replica.dropped) {
      fail(
          new TransferException(
              TransferException.Code.CORRUPT,
              "what came from "
                  + copies.name(trusted)
                  + " cannot be trusted; replace that replica"));
    } else {
      review();
    }
  }

  /** No host of this copy is left to ask. */
  void unusable(Copy copy, TransferException why) {
    copy.failure = why;
    callBackWork();
    review();
  }

  @Nullable Copy servedBy(Member member) {
    boolean settled = reference != null && reference.equals(witness) && reference.isReadable();
    return settled ? copies.servedBy(member) : null;
  }

  boolean hasWorkFor(Member member) {
    return !queue.isEmpty() && servedBy(member) != null;
  }

  /** The next ranges of the queue, of about this many bytes in all. */
  Share take(long shareBytes) {
    List<Range> taken = new ArrayList<>(1);
    for (long bytes = 0; bytes < shareBytes && !queue.isEmpty(); ) {
      Range first = queue.remove();
      if (first.length() > shareBytes) {
        queue.addFirst(first.tail(shareBytes));
      }
      Range head = first.head(shareBytes);
      taken.addAll(head.without(taken));
      taken.sort(Comparator.comparingLong(Range::offset));
      bytes += Lease.chargeBytes(head);
    }
    Share share = new Share(this, taken);
    shares.add(share);
    return share;
  }

  /** Takes ownership of the block. */
  void pass(Block block) {
    passed.addMissing(block);
    // The seal goes first, so that a small file is written and committed in one go.
    sealIfWhole();
    if (closed) {
      block.release();
    } else {
      events.block(block);
    }
  }

  private void sealIfWhole() {
    if (!sealed && !closed && passed.coveredBytes() == sizeBytes) {
      sealed = true;
      copies.reportUnused();
      events.sealed(passed.wholeCrc());
    }
  }

  /** Takes back all that was asked on the word of the reference, to be asked again. */
  private void callBackWork() {
    for (Share share : List.copyOf(shares)) {
      share.close();
      requeue(share.missing.ranges());
    }
    for (Digest digest : digests) {
      digest.end();
      toDigest.addAll(digest.unanswered());
    }
    digests.clear();
    if (audit != null) {
      audit.end();
      audit = null;
    }
  }

  private void fail(TransferException why) {
    close();
    events.failed(why);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      callBackWork();
      queue.clear();
      copies.close();
      roster.members.forEach(member -> member.offers.remove(this));
      scheduler.files.remove(this);
    }
  }

  private final class PassDigests implements Digest.Events {
    @Override
    public void piece(Range range, int crc) {
      passed.addIfMissing(range, crc);
      events.digested(range, crc);
      sealIfWhole();
    }
  }
}
