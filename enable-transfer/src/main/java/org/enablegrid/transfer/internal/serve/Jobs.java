package org.enablegrid.transfer.internal.serve;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.plan.Home;
import org.enablegrid.transfer.internal.plan.Workshop;
import org.enablegrid.transfer.internal.remote.block.Dialling;
import org.enablegrid.transfer.internal.wire.Order;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * The transfers that a server runs for its clients, by token and by what they copy where.
 * Thread-safe.
 */
final class Jobs {
  private static final int MAX_JOBS = 256;

  private final Serving serving;
  private final Sessions sessions;
  private final Map<String, Job> byId = new HashMap<>();
  private boolean closed;

  Jobs(Serving serving, Sessions sessions) {
    this.serving = serving;
    this.sessions = sessions;
  }

  /** Starts the order's transfer, or has the client follow it if it runs. Blocks to replace one. */
  void run(Order order, Follower follower) throws TransferException {
    Caller caller = follower.caller().ordering(Order.idOf(order.request()), sessions.activities());
    for (Job old = attach(order, caller, follower);
        old != null;
        old = attach(order, caller, follower)) {
      old.cancel().join();
    }
  }

  /** Returns the job that is in the way, if one is. */
  private synchronized @Nullable Job attach(Order order, Caller caller, Follower follower)
      throws TransferException {
    Job running = byId.get(caller.id());
    if (running != null && !running.ended().isDone()) {
      return running.attach(order, follower) ? null : running;
    }
    sessions.checkOpen();
    if (closed || byId.size() >= MAX_JOBS) {
      throw new TransferException(
          TransferException.Code.UNREACHABLE,
          "the server takes no more orders now; try again later");
    }
    Dialling dialling = sessions.outbound().newDialling();
    if (sessions.feeds().hasRelays(caller.id())) {
      dialling.expectNoData();
    }
    Job job = new Job(order, caller, workshop(order, caller, dialling));
    job.attach(order, follower);
    byId.put(caller.id(), job);
    sessions.underway().add(job, caller.rights(), () -> true, job::stop);
    job.ended()
        .thenRun(
            () -> {
              dialling.close();
              remove(caller.id(), job);
            });
    job.start();
    return null;
  }

  private Workshop workshop(Order order, Caller caller, Dialling dialling) {
    Map<String, Site> peers = new HashMap<>();
    order.peers().forEach(peer -> peers.put(peer.name(), peer));
    Home home =
        new Home(
            order.home(),
            caller.transferId(),
            caller.description(),
            (loop, pace) -> sessions.open(caller, loop, pace),
            Siblings.of(order, caller, serving));
    return new Workshop(serving.network(), serving.pool(), dialling, peers, home);
  }

  private synchronized void remove(String id, Job job) {
    byId.remove(id, job);
    sessions.underway().remove(job);
  }

  /** Stops them all, and returns their ends. */
  synchronized List<CompletableFuture<Void>> close() {
    closed = true;
    return List.copyOf(byId.values()).stream().map(Job::cancel).toList();
  }
}
