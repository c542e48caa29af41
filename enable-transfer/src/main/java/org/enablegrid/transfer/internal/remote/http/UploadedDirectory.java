package org.enablegrid.transfer.internal.remote.http;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.model.FileResult;

/** A directory being made. WebDAV keeps neither its time nor its mode. */
final class UploadedDirectory implements SinkFile {
  private final Loop loop;
  private final Events events;
  private boolean closed;

  UploadedDirectory(Loop loop, CompletableFuture<?> made, Events events) {
    this.loop = loop;
    this.events = events;
    loop.when(
        made,
        done -> unlessClosed(() -> events.wanted(List.of())),
        failure -> unlessClosed(() -> events.failed(failure)));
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
    loop.execute(() -> unlessClosed(() -> events.ended(FileResult.Outcome.COPIED)));
  }

  @Override
  public void close(boolean discard) {
    closed = true;
  }
}
