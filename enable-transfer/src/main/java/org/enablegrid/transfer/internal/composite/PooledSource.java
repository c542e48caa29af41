package org.enablegrid.transfer.internal.composite;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;

/**
 * A source made of others: the hosts of a site, and replicas. The first replica decides what the
 * files are, and the next takes its place where it cannot. Paths start at each replica's root.
 */
public final class PooledSource implements Endpoint {
  private final Scheduler scheduler;
  private final Roster roster;
  private long filesOpened;

  /**
   * Safe from any thread. The members stay their maker's to close.
   *
   * @param limitBytesPerSecond for all members together; 0 for no limit
   * @param onBypassed is told why a member or replica is not used, while others do its work
   */
  public PooledSource(
      Loop loop,
      List<Replica> replicas,
      long limitBytesPerSecond,
      BiConsumer<Location, String> onBypassed) {
    this.scheduler = new Scheduler(loop, replicas, limitBytesPerSecond, onBypassed);
    this.roster = scheduler.roster;
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    expectWorkOn(roots.get(0));
    return new PooledListing(roster, roots, depth, events);
  }

  /** Every block is of this version, and can be used before the seal. */
  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    scheduler.expectWork();
    return new PooledFile(scheduler, ++filesOpened, file, events);
  }

  /** As {@link #read}, but its ranges go before all that are not yet leased. */
  public SourceFile readFirst(FileInfo file, SourceFile.Events events) {
    scheduler.expectWork();
    filesOpened++;
    return new PooledFile(scheduler, -filesOpened, file, events);
  }

  @Override
  public boolean hidesDotNames() {
    return roster.members.stream().anyMatch(member -> member.endpoint.hidesDotNames());
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    expectWorkOn(path);
    return firstGood(0, replica -> Query.stat(roster, replica, path), Optional::isPresent)
        .thenApply(found -> found.map(info -> info.withPath(path)));
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    expectWorkOn(path);
    return firstGood(
        0,
        replica ->
            new Query<>(
                roster, replica, false, host -> host.checksum(replica.resolve(path), algorithm)),
        sum -> true);
  }

  /** The first good answer of the replicas from this one on; if there is none, this one's. */
  private <T> CompletableFuture<T> firstGood(
      int index, Function<Replica, Query<T>> question, Predicate<T> isGood) {
    Query<T> query = question.apply(roster.replicas.get(index));
    query.ask();
    int next = index + 1;
    while (next < roster.replicas.size() && roster.replicas.get(next).dropped) {
      next++;
    }
    if (next == roster.replicas.size()) {
      return query.answer;
    }
    int fallback = next;
    return orElse(
        query.answer,
        isGood,
        () -> orElse(firstGood(fallback, question, isGood), isGood, () -> query.answer));
  }

  private static <T> CompletableFuture<T> orElse(
      CompletableFuture<T> answer, Predicate<T> isGood, Supplier<CompletableFuture<T>> other) {
    return answer
        .handle((value, failure) -> failure == null && isGood.test(value))
        .thenCompose(good -> good ? answer : other.get());
  }

  /** At the first replica alone. */
  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    expectWorkOn(path);
    Replica first = roster.replicas.get(0);
    Query<Void> query =
        new Query<>(roster, first, true, host -> host.delete(first.resolve(path), recursive));
    query.ask();
    return query.answer;
  }

  private void expectWorkOn(FilePath path) {
    if (roster.replicas.size() == 1) {
      roster.replicas.get(0).probedPath = roster.replicas.get(0).resolve(path);
    }
    scheduler.expectWork();
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    throw notWritable();
  }

  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    throw notWritable();
  }

  private static UnsupportedOperationException notWritable() {
    return new UnsupportedOperationException("a pool of sources takes no files");
  }

  @Override
  public CompletableFuture<Void> close() {
    List.copyOf(scheduler.files).forEach(PooledFile::close);
    roster.close();
    return CompletableFuture.completedFuture(null);
  }
}
