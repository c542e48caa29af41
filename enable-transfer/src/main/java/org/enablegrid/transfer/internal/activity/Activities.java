package org.enablegrid.transfer.internal.activity;

import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.meter.TransferMeters;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's transfers: those that run, the latest that have ended, and their sum. Thread-safe. */
public final class Activities {
  private static final int KEPT_TRANSFERS = 200;
  private static final int KEPT_SECONDS = 600;

  /** Named for operators, who may send these lines to a file of their own. */
  private static final Logger LOG = LoggerFactory.getLogger("org.enablegrid.transfers");

  private final TransferMeters meters;
  private final long startNanos = System.nanoTime();
  private final RecentBytes sent = new RecentBytes(KEPT_SECONDS, System.nanoTime());
  private final RecentBytes received = new RecentBytes(KEPT_SECONDS, System.nanoTime());
  private final Set<Activity> running = new LinkedHashSet<>();
  private final Deque<Snapshot> ended = new ArrayDeque<>();

  public Activities(TransferMeters meters) {
    this.meters = meters;
  }

  /** What may become a transfer. Nothing is kept of it until then. */
  public Activity open(Activity.Protocol protocol, Grant grant, InetAddress peer) {
    return new Activity(this, protocol, grant, peer);
  }

  /** Oldest first. */
  public List<Snapshot> running() {
    List<Activity> all;
    // An activity calls in here under its own lock.
    synchronized (this) {
      all = List.copyOf(running);
    }
    return all.stream().map(Activity::snapshot).toList();
  }

  /** Newest first. */
  public synchronized List<Snapshot> ended() {
    return List.copyOf(ended);
  }

  /**
   * For each second of the last ten minutes, or of the server's life and at least one, oldest
   * first.
   */
  public long[] bitsPerSecond(TransferMeters.Flow flow, long nowNanos) {
    long[] rates = recent(flow).bitsPerSecond(nowNanos);
    long seconds = Math.min(rates.length, 1 + (nowNanos - startNanos) / 1_000_000_000);
    return Arrays.copyOfRange(rates, rates.length - (int) seconds, rates.length);
  }

  RecentBytes recent(TransferMeters.Flow flow) {
    return flow == TransferMeters.Flow.SEND ? sent : received;
  }

  TransferMeters.Run began(Activity activity, Activity.Protocol protocol) {
    synchronized (this) {
      running.add(activity);
    }
    return meters.begin(protocol.word());
  }

  void ended(Activity activity, Snapshot last) {
    LOG.info("{}", last.toLogLine());
    synchronized (this) {
      running.remove(activity);
      ended.addFirst(last);
      if (ended.size() > KEPT_TRANSFERS) {
        ended.removeLast();
      }
    }
  }
}
