package org.enablegrid.transfer.internal.remote.foreign;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.model.FileResult;

/** A directory being made on a foreign server. Lives on the loop. */
public final class MadeDirectory implements SinkFile {
  private final Loop loop;
  private final Supplier<CompletableFuture<?>> finish;
  private final Events events;
  private boolean closed;

  /**
   * @param made completes when the directory is there
   * @param finish starts what is left to do once its entries are in
   */
  public MadeDirectory(
      Loop loop, CompletableFuture<?> made, Supplier<CompletableFuture<?>> finish, Events events) {
    this.loop = loop;
    this.finish = finish;
    this.events = events;
    report(made, () -> events.wanted(List.of()));
  }

  private void report(CompletableFuture<?> step, Runnable event) {
    loop.when(
        step, done -> unlessClosed(event), failure -> unlessClosed(() -> events.failed(failure)));
  }

  private void unlessClosed(Runnable event) {
    if (!closed) {
      event.run();
    }
  }

  @Override
  public void write(Block block) {
    block.release();
  }

  @Override
  public void keep(Range range, int crc) {}

  @Override
  public void commit(int wholeCrc) {
    report(finish.get(), () -> events.ended(FileResult.Outcome.COPIED));
  }

  @Override
  public void close(boolean discard) {
    closed = true;
  }
}
