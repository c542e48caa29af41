package org.enablegrid.transfer.internal.composite;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.RateLimit;
import org.enablegrid.transfer.model.Location;
import org.jspecify.annotations.Nullable;

/** Leases the files' ranges to the members, each as fast as it answers. */
final class Scheduler {
  private static final long TICK_NANOS = 50_000_000;
  private static final int LEASES_PER_WINDOW = 4;

  final Roster roster;
  final Set<PooledFile> files = new LinkedHashSet<>();

  private final Loop loop;
  private final RateLimit rateLimit;
  private boolean dispatchPosted;
  private boolean ticking;

  Scheduler(
      Loop loop,
      List<Replica> replicas,
      long limitBytesPerSecond,
      BiConsumer<Location, String> onBypassed) {
    this.loop = loop;
    this.rateLimit = new RateLimit(limitBytesPerSecond);
    this.roster = new Roster(loop, replicas, onBypassed, this::membersChanged);
  }

  private void membersChanged() {
    files.forEach(PooledFile::reviewSoon);
  }

  /** Before a file is opened or a question asked. */
  void expectWork() {
    roster.expectWork();
    keepTicking();
  }

  private void keepTicking() {
    if (!ticking) {
      ticking = true;
      loop.after(TICK_NANOS, this::tick);
    }
  }

  /** There may be new room or new work. */
  void wake() {
    if (!dispatchPosted) {
      dispatchPosted = true;
      loop.execute(this::dispatch);
    }
  }

  private void dispatch() {
    dispatchPosted = false;
    for (Member next = leastLoaded(); next != null; next = leastLoaded()) {
      long waitNanos = rateLimit.waitNanos(System.nanoTime());
      if (waitNanos > 0) {
        dispatchPosted = true;
        loop.after(waitNanos, this::dispatch);
        return;
      }
      int fittingBytes = (int) Math.min(Block.MAX_BYTES, next.window.bytes() / LEASES_PER_WINDOW);
      lease(next, requireNonNull(next.nextFile()).take(rateLimit.largestBlockBytes(fittingBytes)));
    }
  }

  private @Nullable Member leastLoaded() {
    Member best = null;
    for (Member member : roster.members) {
      if (member.hasRoom()
          && (best == null || member.load() < best.load())
          && member.nextFile() != null) {
        best = member;
      }
    }
    return best;
  }

  private void lease(Member member, Share share) {
    share.missing.ranges().forEach(range -> rateLimit.spend(range.length(), System.nanoTime()));
    new Lease(this, member, share).start();
  }

  private void tick() {
    ticking = false;
    if (roster.isClosed() || (files.isEmpty() && !roster.hasQuestions())) {
      return;
    }
    keepTicking();
    long nowNanos = System.nanoTime();
    roster.tick(nowNanos);
    for (Member member : roster.members) {
      if (member.leasedBytes == 0 && member.nextFile() == null) {
        repeatLateLeases(member, nowNanos);
      }
    }
  }

  /** An idle member repeats what others are late with, so a slow one holds nothing up. */
  private void repeatLateLeases(Member idle, long nowNanos) {
    for (Member busy : roster.members) {
      for (Lease late : List.copyOf(busy.leases)) {
        if (idle.hasRoom()
            && rateLimit.waitNanos(nowNanos) <= 0
            && nowNanos - late.startNanos > idle.window.targetNanos()
            && !late.isReceived()
            && late.share.leases.size() == 1
            && late.share.file.servedBy(idle) != null) {
          lease(idle, late.share);
        }
      }
    }
  }
}
