package org.enablegrid.transfer.internal.remote.ssh;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** A handle that is asked for before its link is up. It keeps the calls for the real one. */
final class Deferred implements Listing, SourceFile, SinkFile {
  private final List<Consumer<Object>> calls = new ArrayList<>();
  private @Nullable Object real;
  private boolean closed;

  void open(Supplier<?> opener) {
    if (!closed) {
      Object opened = opener.get();
      real = opened;
      calls.forEach(call -> call.accept(opened));
      calls.clear();
    }
  }

  void fail(TransferException failure, Consumer<TransferException> listener) {
    if (!closed) {
      closed = true;
      listener.accept(failure);
    }
  }

  private <H> void call(Class<H> type, Consumer<H> call) {
    if (real != null) {
      call.accept(type.cast(real));
    } else {
      calls.add(handle -> call.accept(type.cast(handle)));
    }
  }

  @Override
  public void request(int entries) {
    call(Listing.class, listing -> listing.request(entries));
  }

  @Override
  public void read(Range range) {
    call(SourceFile.class, file -> file.read(range));
  }

  @Override
  public void digest(Range range) {
    call(SourceFile.class, file -> file.digest(range));
  }

  @Override
  public void digest(Range range, int knownCrc) {
    call(SourceFile.class, file -> file.digest(range, knownCrc));
  }

  @Override
  public void feeds(SinkFile destination, FilePath path) {
    call(SourceFile.class, file -> file.feeds(destination, path));
  }

  /** Blocks come only once the real file has wanted them. */
  @Override
  public void write(Block block) {
    if (real instanceof SinkFile file) {
      file.write(block);
    } else {
      block.release();
    }
  }

  @Override
  public OptionalInt recordedCrc(Range held) {
    return real instanceof SinkFile file ? file.recordedCrc(held) : OptionalInt.empty();
  }

  @Override
  public void keep(Range range, int crc) {
    call(SinkFile.class, file -> file.keep(range, crc));
  }

  @Override
  public void endAt(long sizeBytes, Instant modified) {
    call(SinkFile.class, file -> file.endAt(sizeBytes, modified));
  }

  @Override
  public void commit(int wholeCrc) {
    call(SinkFile.class, file -> file.commit(wholeCrc));
  }

  @Override
  public void close(boolean discard) {
    closed = true;
    call(SinkFile.class, file -> file.close(discard));
  }

  @Override
  public void close() {
    closed = true;
    if (real instanceof Listing listing) {
      listing.close();
    } else if (real instanceof SourceFile file) {
      file.close();
    }
  }
}
