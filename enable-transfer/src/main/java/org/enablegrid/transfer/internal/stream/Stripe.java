package org.enablegrid.transfer.internal.stream;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Source;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.local.CheckedSourceFile;
import org.enablegrid.transfer.internal.wire.PathReport;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/** One host from which a file can be read, and how it has fared. Lives on the loop. */
public final class Stripe {
  enum State {
    DOWN,
    /** Asked which version of the file it sees. */
    ASKED,
    UP
  }

  final Window window = new Window();
  State state = State.DOWN;
  long leasedBytes;
  long retryAtNanos = System.nanoTime();

  /** Why it went down, until it is up again. */
  @Nullable TransferException failure;

  private final Source source;
  private final boolean local;
  private int failures;

  /**
   * @param connect is given what to tell of the path's tuning
   */
  public Stripe(Function<Consumer<Tuning>, Source> connect) {
    this.source = connect.apply(this::tuned);
    this.local = false;
  }

  public Stripe(Source storage) {
    this.source = storage;
    this.local = true;
  }

  private void tuned(Tuning tuning) {
    if (tuning instanceof PathReport report) {
      window.setRttNanos(1000L * report.rttMicros());
    }
  }

  CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    state = State.ASKED;
    return source.stat(path);
  }

  /** A handle whose every block is of this version. A server does that checking itself. */
  SourceFile open(Loop loop, FileInfo file, SourceFile.Events events) {
    SourceFile handle =
        local ? new CheckedSourceFile(source, loop, file, events) : source.read(file, events);
    handle.read(CheckedSourceFile.CHECK_BLOCKS);
    return handle;
  }

  boolean hasRoom() {
    return state == State.UP && leasedBytes < window.bytes();
  }

  /** The share of its window that one more block would fill. */
  double load() {
    return (double) (leasedBytes + Block.MAX_BYTES) / window.bytes();
  }

  void answered(long askedBytes, long tookNanos) {
    failures = 0;
    window.answered(askedBytes, tookNanos);
  }

  /** Returns how long it rests. */
  long wentDown(TransferException why) {
    long delayNanos = Retries.delayNanos(failures++);
    state = State.DOWN;
    failure = why;
    retryAtNanos = System.nanoTime() + delayNanos;
    return delayNanos;
  }

  /** A new read starts without the last one's failures. */
  void forgive() {
    failure = null;
    failures = 0;
    retryAtNanos = System.nanoTime();
  }
}
