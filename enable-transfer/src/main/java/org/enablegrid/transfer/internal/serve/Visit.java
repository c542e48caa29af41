package org.enablegrid.transfer.internal.serve;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.WindowPlan;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.Storage;

/**
 * One request's use of a server outside any session, under a session's rights and share of memory.
 * Lives on the loop.
 */
public final class Visit {
  /** One connection needs only enough to keep the disk busy while the socket is. */
  private static final long MOST_MEMORY_BYTES = 4 << 20;

  private static final int BLOCK_BYTES = 256 << 10;
  private static final int UNSENT_BYTES = 1 << 20;

  private final Serving serving;
  private final Sessions table;
  private final Caller caller;
  private final Channel channel;
  private final Loop loop;
  private final MemoryBudget memory;
  private final Endpoint files;

  Visit(Serving serving, Sessions table, Caller caller, Channel channel, Loop loop) {
    this.serving = serving;
    this.table = table;
    this.caller = caller;
    this.channel = channel;
    this.loop = loop;
    this.memory = new MemoryBudget(() -> Math.min(MOST_MEMORY_BYTES, table.shares().memoryBytes()));
    this.files = table.open(caller, loop, new ReadPace(memory, () -> BLOCK_BYTES, 0, false));
    table.shares().join(caller.address());
  }

  /** The server's files, as far as the token allows. */
  public Endpoint files() {
    return files;
  }

  public MemoryBudget memory() {
    return memory;
  }

  /** Whose token it is, fit for a log. */
  public String holder() {
    return caller.rights().label();
  }

  /** Passes if the token allows this now. */
  public void check(FilePath path, Grant.Verb verb) throws TransferException {
    caller.rights().check(path, verb);
  }

  public boolean allows(FilePath path, Grant.Verb verb) {
    return caller.rights().allows(verb, path);
  }

  /** Renames. Completes with whether the new name was in use. */
  public CompletableFuture<Boolean> move(FilePath from, FilePath to, boolean replace) {
    Storage storage = requireNonNull(serving.storage());
    return serving
        .pool()
        .submit(
            loop,
            () -> {
              caller.rights().checkMove(from, to);
              boolean taken = storage.stat(to).isPresent();
              if (taken && replace) {
                check(to, Grant.Verb.OVERWRITE);
              }
              storage.move(from, to, replace && allows(to, Grant.Verb.OVERWRITE));
              storage.flushDirectory(to.parent());
              if (!from.parent().equals(to.parent())) {
                storage.flushDirectory(from.parent());
              }
              return taken;
            });
  }

  /** Before a long download: sets the send buffer, where that grants more than autotuning. */
  public void widenForSending() {
    if (SocketTuner.setSendBuffer(channel, WindowPlan.bestSendRequestBytes(serving.kernel()))) {
      SocketTuner.setUnsentLimit(channel, UNSENT_BYTES);
    }
  }

  /** Likewise before a long upload. */
  public void widenForReceiving() {
    SocketTuner.setReceiveBuffer(channel, WindowPlan.bestReceiveRequestBytes(serving.kernel()));
  }

  /** Once its listings and files are closed. Completes when they are let go. */
  public CompletableFuture<Void> close() {
    table.shares().leave(caller.address());
    return files.close();
  }
}
