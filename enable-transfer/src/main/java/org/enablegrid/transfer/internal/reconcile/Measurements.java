package org.enablegrid.transfer.internal.reconcile;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.plan.Errand;
import org.enablegrid.transfer.internal.rules.Outlook;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks sites for their paths and their room, and remembers the answers a while. Thread-safe. */
final class Measurements {
  private static final long LINK_NANOS = 600_000_000_000L;
  private static final long ROOM_NANOS = 5_000_000_000L;
  private static final Logger LOG = LoggerFactory.getLogger(Measurements.class);

  private record Dated<T>(T value, long nanos) {}

  private final Grid grid;
  private final Map<List<String>, Dated<Outlook.Link>> links = new ConcurrentHashMap<>();
  private final Map<Location, Dated<Long>> rooms = new ConcurrentHashMap<>();

  Measurements(Grid grid) {
    this.grid = grid;
  }

  /** For planning one page, during which only its own plans change the answers. */
  final class View implements Outlook {
    private final DataSetRecord set;
    private final Map<String, Long> promisedBytes = new HashMap<>();
    private final Map<String, Long> freeBytes = new HashMap<>();
    private final Map<List<String>, Link> paths = new HashMap<>();

    private View(DataSetRecord set) {
      this.set = set;
    }

    /** Counts bytes that are to go to these sites. */
    void promise(List<String> sites, long bytes) {
      sites.forEach(site -> promisedBytes.merge(site, bytes, Long::sum));
    }

    @Override
    public Link link(String from, String to) {
      return paths.computeIfAbsent(
          List.of(from, to),
          pair -> recall(links, pair, LINK_NANOS, () -> measure(set.at(from), set.at(to))));
    }

    @Override
    public long freeBytes(String site) {
      Location top = set.at(site);
      return Math.max(
          0,
          freeBytes.computeIfAbsent(site, same -> recall(rooms, top, ROOM_NANOS, () -> room(top)))
              - promisedBytes.getOrDefault(site, 0L));
    }
  }

  View of(DataSetRecord set) {
    return new View(set);
  }

  private static <K, T> T recall(Map<K, Dated<T>> known, K key, long lifeNanos, Supplier<T> ask) {
    Dated<T> answer = known.get(key);
    if (answer == null || System.nanoTime() - answer.nanos > lifeNanos) {
      answer = new Dated<>(ask.get(), System.nanoTime());
      known.put(key, answer);
    }
    return answer.value;
  }

  private Outlook.Link measure(Location from, Location to) {
    try (Errand errand = grid.errand(to)) {
      grid.checkKnown(from.site().stream().toList());
      return linkOf(errand.pathFrom(from));
    } catch (TransferException e) {
      LOG.debug("No path is known from {} to {}", from, to, e);
      return Outlook.Link.NONE;
    }
  }

  static Outlook.Link linkOf(Report.Reach reach) {
    return reach.connects()
        ? new Outlook.Link(reach.bytesPerSecond(), reach.rttMicros())
        : Outlook.Link.NONE;
  }

  /** If the site will not say, a copy finds out, and gives the reason. */
  private long room(Location top) {
    try (Errand errand = grid.errand(top)) {
      return errand.freeBytes().orElse(Long.MAX_VALUE);
    } catch (TransferException e) {
      LOG.debug("The room at {} is unknown", top, e);
      return Long.MAX_VALUE;
    }
  }
}
