package org.enablegrid.transfer.internal.endpoint;

import java.time.Instant;
import java.util.function.Consumer;
import org.enablegrid.transfer.model.TransferException;

/**
 * A handle that could not be opened. It does nothing, and fails in the loop's next turn unless
 * closed.
 */
public final class Refused implements Listing, SourceFile, SinkFile {
  private boolean closed;

  public Refused(Loop loop, TransferException why, Consumer<TransferException> failed) {
    loop.execute(
        () -> {
          if (!closed) {
            failed.accept(why);
          }
        });
  }

  @Override
  public void request(int entries) {}

  @Override
  public void read(Range range) {}

  @Override
  public void digest(Range range) {}

  @Override
  public void write(Block block) {
    block.release();
  }

  @Override
  public void keep(Range range, int crc) {}

  @Override
  public void endAt(long sizeBytes, Instant modified) {}

  @Override
  public void commit(int wholeCrc) {}

  @Override
  public void close(boolean discard) {
    close();
  }

  @Override
  public void close() {
    closed = true;
  }
}
