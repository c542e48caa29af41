package org.enablegrid.transfer.internal.remote.block;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.enablegrid.transfer.internal.wire.MalformedFrameException;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.FileInfo;

/**
 * A request with one reply. No time limit applies: the heartbeat shows that the site is at work.
 */
class Question<T> extends RemoteHandle {
  /** The reply to a request about a file, or for a text. */
  record Answer(Optional<FileInfo> info, String text) {}

  private final Class<T> type;
  private final CompletableFuture<T> reply;

  Question(ClientSession owner, Class<T> type) {
    this(owner, type, new CompletableFuture<>());
  }

  private Question(ClientSession owner, Class<T> type, CompletableFuture<T> reply) {
    super(owner, reply::completeExceptionally);
    this.type = type;
    this.reply = reply;
  }

  /**
   * @param request sends the request under this handle
   */
  final CompletableFuture<T> ask(IntConsumer request) {
    request.accept(id);
    return reply;
  }

  @Override
  public final void answered(Optional<FileInfo> info, String text) {
    take(new Answer(info, text));
  }

  @Override
  public final void reported(Report report) {
    take(report);
  }

  @Override
  public final void measured(Object value) {
    take(value);
  }

  private void take(Object value) {
    if (!type.isInstance(value)) {
      throw new MalformedFrameException("a reply that does not fit its request");
    }
    finish();
    reply.complete(type.cast(value));
  }
}
