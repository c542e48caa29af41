package org.enablegrid.transfer.internal.remote.gridftp;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells from its markers whether a server still receives. A stalled server goes on sending them, so
 * only one that counts more bytes is a sign of life.
 */
final class Headway {
  /** Longer than the time between markers: 5 s at Globus, and 70 s at dCache. */
  static final long STALL_SECONDS = 120;

  private static final int PERFORMANCE_MARKER = 112;
  private static final Pattern STRIPE = Pattern.compile("(?i)Stripe Index: *(\\d{1,3})");
  private static final Pattern BYTES = Pattern.compile("(?i)Bytes Transferred: *(\\d{1,18})");

  private final Map<String, Long> bytesByStripe = new HashMap<>();
  private long storedBytes;
  private long movedAtNanos;

  Headway(long heldBytes, long nowNanos) {
    this.storedBytes = heldBytes;
    this.movedAtNanos = nowNanos;
  }

  /** Takes a reply of the receiving server, and what its restart markers cover by now. */
  void heard(Reply reply, long heldBytes, long nowNanos) {
    if (heldBytes > storedBytes || (reply.code() == PERFORMANCE_MARKER && countsMore(reply))) {
      storedBytes = heldBytes;
      movedAtNanos = nowNanos;
    }
  }

  private boolean countsMore(Reply marker) {
    Matcher stripe = STRIPE.matcher(marker.text());
    Matcher count = BYTES.matcher(marker.text());
    long bytes = count.find() ? Long.parseLong(count.group(1)) : 0;
    String index = stripe.find() ? stripe.group(1) : "0";
    boolean more = bytes > bytesByStripe.getOrDefault(index, 0L);
    bytesByStripe.merge(index, bytes, Math::max);
    return more;
  }

  /** Takes a sign of life other than a marker. */
  void moved(long nowNanos) {
    movedAtNanos = nowNanos;
  }

  long stillNanos(long nowNanos) {
    return nowNanos - movedAtNanos;
  }

  boolean hasStalled(long nowNanos) {
    return stillNanos(nowNanos) > TimeUnit.SECONDS.toNanos(STALL_SECONDS);
  }
}
