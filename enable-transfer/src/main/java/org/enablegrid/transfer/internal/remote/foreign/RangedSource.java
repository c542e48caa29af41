package org.enablegrid.transfer.internal.remote.foreign;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.local.RateLimit;
import org.enablegrid.transfer.model.FileInfo;

/**
 * Reads an endpoint's files as ranges, over as many connections as its path needs. Ranges shrink
 * with the work that is left, and an idle connection takes over from the one that is furthest
 * behind, so all end together. Lives on the loop.
 */
public final class RangedSource {
  private static final long TICK_NANOS = 100_000_000;
  private static final long SMALLEST_RANGE_BYTES = 256 << 10;

  /** Asking for a range idles its connection for a round trip, so it should last several. */
  private static final int ROUND_TRIPS_PER_RANGE = 4;

  final Remote remote;
  final PathTuner tuner;
  private final RateLimit rateLimit;
  private final Set<RangedFile> waiting = new LinkedHashSet<>();
  private final Set<Lease> leases = new LinkedHashSet<>();
  private long waitingBytes;
  private double lastBytesPerNano;
  private boolean dispatchPosted;
  private boolean ticking;

  public RangedSource(Remote remote, PathTuner tuner) {
    this.remote = remote;
    this.tuner = tuner;
    this.rateLimit = new RateLimit(remote.pace().limitBytesPerSecond());
    tuner.onChange(this::dispatchSoon);
  }

  /** As {@link Source#read}. */
  public SourceFile read(FileInfo file, RangeReader reader, SourceFile.Events events) {
    return new RangedFile(this, file, reader, events);
  }

  /** What a file waits for has changed by this much. */
  void queued(RangedFile file, long moreBytes) {
    waitingBytes += moreBytes;
    if (file.canLease()) {
      waiting.add(file);
    } else {
      waiting.remove(file);
    }
    dispatchSoon();
  }

  void ended(Lease lease) {
    leases.remove(lease);
    lastBytesPerNano = lease.bytesPerNano(System.nanoTime());
    dispatchSoon();
  }

  int leaseCount() {
    return leases.size();
  }

  private void dispatchSoon() {
    if (!dispatchPosted) {
      dispatchPosted = true;
      remote.loop().execute(this::dispatch);
    }
  }

  private void dispatch() {
    while (leases.size() < tuner.streams() && (!waiting.isEmpty() || relieveSlowest())) {
      leases.add(waiting.iterator().next().lease(rangeBytes(), tuner.streams()));
    }
    dispatchPosted = false;
    if (!ticking && !leases.isEmpty()) {
      ticking = true;
      remote.loop().after(TICK_NANOS, this::tick);
    }
  }

  /** Half of an even share: 100 MB on 25 connections begin with ranges of 2 MB. */
  private long rangeBytes() {
    long lastingBytes = (long) (lastBytesPerNano * ROUND_TRIPS_PER_RANGE * tuner.rttNanos());
    long evenBytes = waitingBytes / tuner.streams();
    return Math.max(
        SMALLEST_RANGE_BYTES, Math.max(evenBytes / 2, Math.min(2 * evenBytes, lastingBytes)));
  }

  private void tick() {
    ticking = false;
    tuner.tick(waitingBytes);
    dropSurplus();
    dispatch();
  }

  /**
   * Left to end by themselves, the fastest would go first. The path would then be left to newcomers
   * whose windows found no room, and take seconds to fill again.
   */
  private void dropSurplus() {
    if (leases.size() > tuner.streams()) {
      long nowNanos = System.nanoTime();
      Map<Lease, Double> rates = new LinkedHashMap<>();
      for (Lease lease : leases) {
        if (lease.file.isSeekable() && !lease.isBarren()) {
          rates.put(lease, lease.bytesPerNano(nowNanos));
        }
      }
      rates.entrySet().stream()
          .sorted(Map.Entry.comparingByValue())
          .limit(leases.size() - tuner.streams())
          .forEach(slow -> slow.getKey().file.end(slow.getKey()));
    }
  }

  /** Puts the end of the latest range back in the queue, if that would bring it sooner. */
  private boolean relieveSlowest() {
    long nowNanos = System.nanoTime();
    Lease slowest = null;
    double longestNanos = 0;
    for (Lease lease : leases) {
      double leftNanos = lease.file.isSeekable() ? lease.nanosLeft(nowNanos, tuner.rttNanos()) : 0;
      if (leftNanos > longestNanos) {
        slowest = lease;
        longestNanos = leftNanos;
      }
    }
    if (slowest != null) {
      slowest.giveUpTail(nowNanos, tuner.rttNanos());
    }
    return !waiting.isEmpty();
  }

  /** From any thread. */
  int blockBytes(int wantedBytes) {
    return rateLimit.largestBlockBytes(wantedBytes);
  }

  /** From any thread. Returns how long the rate limit wants a pause. */
  long spend(long bytes) {
    synchronized (rateLimit) {
      long nowNanos = System.nanoTime();
      rateLimit.spend(bytes, nowNanos);
      return rateLimit.waitNanos(nowNanos);
    }
  }
}
