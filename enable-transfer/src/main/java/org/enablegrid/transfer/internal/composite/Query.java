package org.enablegrid.transfer.internal.composite;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** A question with one answer, such as a {@code stat}. */
final class Query<T> extends Question {
  /** Completes on the loop. */
  final CompletableFuture<T> answer = new CompletableFuture<>();

  private final boolean describes;
  private final Function<Endpoint, CompletableFuture<T>> call;

  Query(
      Roster roster,
      Replica replica,
      boolean describes,
      Function<Endpoint, CompletableFuture<T>> call) {
    super(roster, replica);
    this.describes = describes;
    this.call = call;
  }

  /** The answer has the members' path. */
  static Query<Optional<FileInfo>> stat(Roster roster, Replica replica, FilePath path) {
    return new Query<>(roster, replica, true, endpoint -> endpoint.stat(replica.resolve(path)));
  }

  @Override
  boolean describes() {
    return describes;
  }

  @Override
  void askOf(Member member) {
    CompletableFuture<T> asked;
    try {
      asked = call.apply(member.endpoint);
    } catch (IllegalArgumentException pathTooLong) {
      asked = CompletableFuture.failedFuture(pathTooLong);
    }
    roster.loop.when(asked, value -> answered(member, value), why -> failed(member, why));
  }

  private void answered(Member member, T value) {
    if (isWith(member)) {
      member.heard();
      end();
      answer.complete(value);
    }
  }

  private void failed(Member member, TransferException why) {
    if (isWith(member) && Roster.concernsHost(why)) {
      roster.lost(member, why);
    } else if (isWith(member)) {
      end();
      unanswerable(why);
    }
  }

  @Override
  void unanswerable(TransferException why) {
    answer.completeExceptionally(why);
  }
}
