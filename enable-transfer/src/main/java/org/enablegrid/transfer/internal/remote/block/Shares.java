package org.enablegrid.transfer.internal.remote.block;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.enablegrid.internal.net.WindowPlan;
import org.enablegrid.transfer.internal.tuning.Crowd;

/** Divides streams and memory evenly among the sessions that compete for them. Thread-safe. */
public final class Shares {
  private static final long MOST_MEMORY_BYTES = 32 << 20;
  private static final long LEAST_MEMORY_BYTES = 512 << 10;

  private final Map<Object, Integer> sessionsByGroup = new ConcurrentHashMap<>();

  private final Crowd crowd = new Crowd();
  private final int totalStreams;
  private final long totalMemoryBytes = Math.min(1L << 30, Runtime.getRuntime().maxMemory() / 4);
  private final boolean groupsCompete;

  private Shares(int totalStreams, boolean groupsCompete) {
    this.totalStreams = totalStreams;
    this.groupsCompete = groupsCompete;
  }

  /** In a client, a group is a path, and the transfers on it share what one alone may open. */
  public static Shares ofClient() {
    return new Shares(WindowPlan.MAX_STREAMS, false);
  }

  /** In a server, a group is a client's address, which gains nothing by opening more sessions. */
  public static Shares ofServer() {
    return new Shares(WindowPlan.MAX_STREAMS, true);
  }

  public void join(Object group) {

    sessionsByGroup.merge(group, 1, Integer::sum);
  }

  public void leave(Object group) {

    sessionsByGroup.computeIfPresent(group, (key, count) -> count == 1 ? null : count - 1);
  }

  public Crowd crowd() {
    return crowd;
  }

  public int streams(Object group) {
    int groups = groupsCompete ? Math.max(1, sessionsByGroup.size()) : 1;
    int total = groups == 1 ? totalStreams : 2 * totalStreams;
    return Math.max(1, total / groups / sessionsByGroup.getOrDefault(group, 1));
  }

  public long memoryBytes(Object group) {
    long shareBytes =
        totalMemoryBytes
            / Math.max(1, sessionsByGroup.size())
            / sessionsByGroup.getOrDefault(group, 1);
    return Math.max(LEAST_MEMORY_BYTES, Math.min(MOST_MEMORY_BYTES, shareBytes));
  }
}
