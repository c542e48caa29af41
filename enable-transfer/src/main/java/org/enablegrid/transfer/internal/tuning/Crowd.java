package org.enablegrid.transfer.internal.tuning;

import java.util.HashMap;
import java.util.Map;

/**
 * The transfers of one process that are losing packets just now. Several at once most likely share
 * a link, where each takes its own share for the link's rate and so keeps what it first won.
 * Thread-safe.
 */
public final class Crowd {
  /** Fewer may well be losing packets each on a path of its own. */
  private static final int FEWEST_MEMBERS = 4;

  private static final long MEMBERSHIP_NANOS = 3_000_000_000L;

  private record Member(long lostAtNanos, double bytesPerSecond) {}

  private final Map<Object, Member> members = new HashMap<>();

  /** Notes a transfer's loss. Returns the mean rate of the crowd, or 0 if there is none. */
  synchronized double lost(Object transfer, long nowNanos, double bytesPerSecond) {
    members.put(transfer, new Member(nowNanos, bytesPerSecond));
    members.values().removeIf(member -> nowNanos - member.lostAtNanos() > MEMBERSHIP_NANOS);
    return members.size() < FEWEST_MEMBERS
        ? 0
        : members.values().stream().mapToDouble(Member::bytesPerSecond).sum() / members.size();
  }
}
