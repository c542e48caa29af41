package org.enablegrid.transfer.internal.relay;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.wire.Feeding;
import org.jspecify.annotations.Nullable;

/** What a server has been told of where each replication's files are to be fetched. Thread-safe. */
public final class Feeds {
  private static final class Feed {
    final List<Consumer<Feeding>> users = new ArrayList<>();
    @Nullable Feeding latest;
  }

  private final Map<String, Feed> byTransfer = new ConcurrentHashMap<>();

  /** Keeps a transfer's feed, until the returned task is run. */
  public Runnable lease(String transferId) {
    return follow(transferId, feeding -> {});
  }

  /** For a feed that the caller has leased. */
  public synchronized void update(String transferId, Feeding feeding) {
    Feed feed = requireNonNull(byTransfer.get(transferId));
    feed.latest = feeding;
    feed.users.forEach(user -> user.accept(feeding));
  }

  public boolean hasRelays(String transferId) {
    return latest(transferId).filter(feeding -> !feeding.relays().isEmpty()).isPresent();
  }

  boolean has(String transferId) {
    return byTransfer.containsKey(transferId);
  }

  synchronized Optional<Feeding> latest(String transferId) {
    return Optional.ofNullable(byTransfer.get(transferId)).map(feed -> feed.latest);
  }

  /** As {@link #lease}, and passes on each update, on any thread. */
  synchronized Runnable follow(String transferId, Consumer<Feeding> user) {
    Feed feed = byTransfer.computeIfAbsent(transferId, key -> new Feed());
    feed.users.add(user);
    return () -> {
      synchronized (this) {
        feed.users.remove(user);
        if (feed.users.isEmpty()) {
          byTransfer.remove(transferId, feed);
        }
      }
    };
  }
}
