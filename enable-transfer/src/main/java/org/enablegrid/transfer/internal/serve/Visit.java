package org.enablegrid.transfer.internal.serve;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.WindowPlan;
import org.enablegrid.transfer.internal.activity.AuditLog;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.plan.Home;
import org.enablegrid.transfer.internal.plan.RunningTransfer;
import org.enablegrid.transfer.internal.plan.Workshop;
import org.enablegrid.transfer.internal.remote.block.Dialling;
import org.enablegrid.transfer.internal.remote.foreign.Access;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;

/**
 * One request's use of a server outside any session, under a session's rights and share of memory.
 * Lives on the loop.
 */
public final class Visit {
  /** One connection needs only enough to keep the disk busy while the socket is. */
  private static final long MOST_MEMORY_BYTES = 4 << 20;

  private static final int BLOCK_BYTES = 256 << 10;
  private static final int UNSENT_BYTES = 1 << 20;

  /** What a transfer's messages call this site. */
  private static final String HOME = "here";

  private final Serving serving;
  private final Sessions sessions;
  private final Caller caller;
  private final Channel channel;
  private final Loop loop;
  private final MemoryBudget memory;
  private final Endpoint files;
  private @Nullable Transfer transfer;
  private CompletableFuture<Void> transferEnded = CompletableFuture.completedFuture(null);

  Visit(Serving serving, Sessions sessions, Caller caller, Channel channel, Loop loop) {
    this.serving = serving;
    this.sessions = sessions;
    this.caller = caller;
    this.channel = channel;
    this.loop = loop;
    this.memory =
        new MemoryBudget(
            () -> Math.min(MOST_MEMORY_BYTES, sessions.shares().memoryBytes(caller.address())));
    this.files = sessions.open(caller, loop, new ReadPace(memory, () -> BLOCK_BYTES, 0, false));
    sessions.shares().join(caller.address());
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
              caller
                  .rights()
                  .trail()
                  .note(
                      "rename",
                      AuditLog.field("path", from)
                          + AuditLog.field("to", to)
                          + (taken ? " replaced=yes" : ""),
                      null);
              storage.flushDirectory(to.parent());
              if (!from.parent().equals(to.parent())) {
                storage.flushDirectory(from.parent());
              }
              return taken;
            });
  }

  /** Passes if the token may have the server copy to or from this URL. */
  public void checkDialOut(Location url) throws TransferException {
    caller.rights().checkDialOut();
    String scheme = url.server().orElseThrow().getScheme();
    caller
        .rights()
        .checkEncrypted(scheme.equalsIgnoreCase("https") || scheme.equalsIgnoreCase("davs"));
  }

  /** One of the server's files, as a request for {@link #start} names it. */
  public static Location locate(FilePath path) {
    return Location.of(HOME, path);
  }

  /**
   * Starts a copy between the server's files and a URL. It is cancelled if it outlasts the visit.
   *
   * @param headers for the other end, which gets no credential of the server's own
   * @param requiresChecksum whether the copy fails if the other end gives none
   */
  public Transfer start(
      TransferRequest request, Map<String, String> headers, boolean requiresChecksum)
      throws TransferException {
    Outbound outbound = sessions.outbound();
    Access access = outbound.accessFor(caller, headers, requiresChecksum);
    Home home =
        new Home(
            HOME,
            caller.transferId(),
            caller.description(),
            (itsLoop, pace) -> sessions.open(caller, itsLoop, pace),
            List.of());
    Dialling dialling = outbound.newDialling();
    RunningTransfer running =
        new RunningTransfer(
            new Workshop(serving.network(), serving.pool(), dialling, Map.of(), home, access),
            request,
            new TransferListener() {});
    Runnable leave = outbound.admitCopy();
    transfer = running;
    caller.activity().follow(running, request, HOME);
    transferEnded = running.start().thenRun(leave).thenRun(dialling::close);
    return running;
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

  /** Ends the request's transfer, and returns whether it had one. A copy ends by its own result. */
  public boolean endTransfer(Optional<TransferException> failure) {
    return transfer != null || caller.activity().end(failure);
  }

  /** Once its listings and files are closed. Completes when they are let go. */
  public CompletableFuture<Void> close() {
    sessions.underway().remove(this);
    sessions.shares().leave(caller.address());
    if (transfer != null) {
      transfer.cancel();
    }
    return CompletableFuture.allOf(files.close(), transferEnded);
  }
}
