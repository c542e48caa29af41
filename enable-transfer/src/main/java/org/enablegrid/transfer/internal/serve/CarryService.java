package org.enablegrid.transfer.internal.serve;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Carrier;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.remote.block.BlockEndpoint;
import org.enablegrid.transfer.internal.remote.block.Dialling;
import org.enablegrid.transfer.internal.remote.block.Purpose;
import org.enablegrid.transfer.internal.stripe.DirectLoad;
import org.enablegrid.transfer.internal.wire.Carriage;
import org.enablegrid.transfer.internal.wire.Carries;
import org.enablegrid.transfer.internal.wire.MalformedFrameException;
import org.enablegrid.transfer.internal.wire.Replies;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * Carries ranges between this host and a host of another site, for one session of the sibling that
 * runs the transfer. The caller's token and the dial policy hold as for an order. Lives on its
 * loop.
 */
final class CarryService implements Carries {
  private static final int MAX_LOADS = 8192;
  private static final int MAX_PAIRS = 64;

  /** This host's files and its peer's, as the source and the sink of a load. */
  private record Pair(Endpoint source, Endpoint sink) {}

  private final Serving serving;
  private final Sessions sessions;
  private final Session session;
  private final Loop loop;
  private final Caller caller;
  private final Map<String, CompletableFuture<Pair>> pairs = new HashMap<>();
  private final Map<Integer, Served> loads = new HashMap<>();
  private final List<Endpoint> opened = new ArrayList<>();
  private @Nullable Dialling dialling;
  private boolean closed;

  CarryService(Serving serving, Sessions sessions, Session session, Loop loop, Caller caller) {
    this.serving = serving;
    this.sessions = sessions;
    this.session = session;
    this.loop = loop;
    this.caller = caller;
  }

  @Override
  public void openLoad(int handle, Carriage carriage, Carrier.Job job) {
    Served served = new Served(new Replies(session, handle, loads::remove));
    if (loads.putIfAbsent(handle, served) != null || loads.size() > MAX_LOADS) {
      throw new MalformedFrameException(
          "a handle in use, or more than " + MAX_LOADS + " loads at once");
    }
    CompletableFuture<Pair> pair =
        pairs.computeIfAbsent(carriage.sending() + " " + carriage.peer(), key -> vet(carriage));
    if (pairs.size() > MAX_PAIRS) {
      throw new MalformedFrameException("more than " + MAX_PAIRS + " peers to carry with");
    }
    loop.when(
        pair,
        ends -> {
          if (served.equals(loads.get(handle))) {
            served.load = new DirectLoad(ends.source::read, ends.sink::join, job, served);
          }
        },
        served::failed);
  }

  private CompletableFuture<Pair> vet(Carriage carriage) {
    return serving
        .pool()
        .submit(
            loop,
            () -> {
              caller.rights().checkEncrypted(carriage.encrypted());
              return sessions.outbound().vet(carriage.peer(), caller);
            })
        .thenApplyAsync(peer -> connect(carriage, peer), loop);
  }

  private Pair connect(Carriage carriage, Site peer) {
    if (closed) {
      throw new IllegalStateException("the session has ended");
    }
    dialling = dialling == null ? sessions.outbound().newDialling() : dialling;
    Terms.Flow flow = carriage.sending() ? Terms.Flow.FROM_DIALLER : Terms.Flow.TO_DIALLER;
    Purpose purpose =
        new Purpose(
            flow, carriage.tuning(), caller.transferId(), caller::description, tuning -> {});
    BlockEndpoint there = new BlockEndpoint(dialling, loop, peer, purpose);
    Endpoint here = sessions.open(caller, loop, there.pace(0));
    opened.addAll(List.of(here, there));
    return carriage.sending() ? new Pair(here, there) : new Pair(there, here);
  }

  @Override
  public void carry(int handle, Range range) {
    Served served = loads.get(handle);
    if (served != null && served.load != null) {
      try {
        served.load.carry(range);
      } catch (IllegalArgumentException impossible) {
        served.load.close();
        served.failed(Failures.from(impossible));
      }
    }
  }

  @Override
  public void closeLoad(int handle) {
    Served served = loads.remove(handle);
    if (served != null && served.load != null) {
      served.load.close();
    }
  }

  /** Completes when the files and connections are let go. */
  CompletableFuture<Void> close() {
    closed = true;
    List.copyOf(loads.keySet()).forEach(this::closeLoad);
    return CompletableFuture.allOf(
            opened.stream().map(Endpoint::close).toArray(CompletableFuture<?>[]::new))
        .whenComplete((done, failure) -> Optional.ofNullable(dialling).ifPresent(Dialling::close));
  }

  private final class Served implements Carrier.Events {
    private final Replies replies;
    private Carrier.@Nullable Load load;

    Served(Replies replies) {
      this.replies = replies;
    }

    @Override
    public void joined() {
      replies.wanted(List.of());
    }

    @Override
    public void placed(Range range, int crc) {
      replies.placed(range, crc);
    }

    @Override
    public void failed(TransferException failure) {
      if (!closed) {
        replies.failed(failure);
      }
    }
  }
}
