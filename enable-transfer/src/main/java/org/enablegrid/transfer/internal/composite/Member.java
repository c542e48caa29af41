package org.enablegrid.transfer.internal.composite;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.engine.Backoff;
import org.enablegrid.transfer.internal.local.CheckedSourceFile;
import org.enablegrid.transfer.internal.wire.PathReport;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/** One host from which files can be read, and how it has fared. Lives on the loop. */
public final class Member {
  enum State {
    DOWN,
    /** Asked whether it is there. */
    ASKED,
    UP
  }

  final String name;
  final Endpoint endpoint;
  final Window window = new Window();
  final Set<Lease> leases = new LinkedHashSet<>();
  final Set<Question> questions = new LinkedHashSet<>();

  /** The files that may have work for it, most pressing first. */
  final TreeSet<PooledFile> offers = new TreeSet<>(Comparator.comparingLong(PooledFile::order));

  State state = State.DOWN;
  long leasedBytes;

  /** What it has delivered that waits for the reference's word. */
  long unvettedBytes;

  long quietSinceNanos = System.nanoTime();
  long retryAtNanos = System.nanoTime();

  /** Why it went down, until it is up again. */
  @Nullable TransferException failure;

  private final boolean checksVersions;
  private int failures;

  /**
   * A host that runs Enable.
   *
   * @param connect is given what to tell of the path's tuning
   */
  public Member(String name, Function<Consumer<Tuning>, Endpoint> connect) {
    this.name = name;
    this.endpoint = connect.apply(this::tuned);
    this.checksVersions = true;
  }

  /** Any other endpoint whose blocks are in memory. */
  public Member(String name, Endpoint endpoint) {
    this.name = name;
    this.endpoint = endpoint;
    this.checksVersions = false;
  }

  private void tuned(Tuning tuning) {
    if (tuning instanceof PathReport report) {
      window.setRttNanos(1000L * report.rttMicros());
    }
  }

  /** A handle whose every block and digest is of this version. */
  SourceFile open(Loop loop, FileInfo file, SourceFile.Events events) {
    SourceFile handle =
        checksVersions
            ? endpoint.read(file, events)
            : new CheckedSourceFile(endpoint, loop, file, events);
    handle.read(CheckedSourceFile.CHECK_BLOCKS);
    return handle;
  }

  boolean hasRoom() {
    return state == State.UP
        && leasedBytes < window.bytes()
        && unvettedBytes < Window.MOST_BYTES / 2;
  }

  /** The share of its window that one more block would fill. */
  double load() {
    return (double) (leasedBytes + Block.MAX_BYTES) / window.bytes();
  }

  @Nullable PooledFile nextFile() {
    while (!offers.isEmpty() && !offers.first().hasWorkFor(this)) {
      offers.pollFirst();
    }
    return offers.isEmpty() ? null : offers.first();
  }

  void heard() {
    quietSinceNanos = System.nanoTime();
  }

  void delivered(long askedBytes, long tookNanos) {
    failures = 0;
    window.answered(askedBytes, tookNanos);
  }

  void wentDown(TransferException why) {
    state = State.DOWN;
    failure = why;
    retryAtNanos = System.nanoTime() + Backoff.delayNanos(failures++);
  }

  void forgive() {
    failure = null;
    retryAtNanos = System.nanoTime();
  }
}
