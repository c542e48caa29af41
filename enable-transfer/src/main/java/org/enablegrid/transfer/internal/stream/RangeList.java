package org.enablegrid.transfer.internal.stream;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.ByteRange;
import org.enablegrid.transfer.model.RemoteFile;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** One list of ranges, of which only as many are fetched as the caller leaves room for. */
final class RangeList implements RemoteFile.Ranges {
  private record Arrived(int index, ByteRange range, ByteBuffer bytes) implements RemoteFile.Part {}

  private final Fetcher fetcher;
  private final List<ByteRange> ranges;
  private final Consumer<RangeList> onSettled;
  private final Set<Wanted> outstanding = new HashSet<>();
  private final ArrayDeque<Arrived> arrived = new ArrayDeque<>();
  private @Nullable IOException failure;
  private int askedCount;
  private int takenCount;
  private long heldBytes;

  /**
   * @param onSettled is told, at least once, that nothing is left to cancel
   */
  RangeList(Fetcher fetcher, List<ByteRange> ranges, Consumer<RangeList> onSettled) {
    this.fetcher = fetcher;
    this.ranges = ranges;
    this.onSettled = onSettled;
  }

  /** Asks when an eighth of the memory is free, so that ranges travel in batches. */
  synchronized void askForMore() {
    if (heldBytes > Wanted.MEMORY_BYTES / 8 * 7) {
      return;
    }
    List<Wanted> batch = new ArrayList<>();
    while (failure == null && askedCount < ranges.size()) {
      ByteRange range = ranges.get(askedCount);
      long chargeBytes = Wanted.chargeBytes(range.lengthBytes());
      if (heldBytes > 0 && heldBytes + chargeBytes > Wanted.MEMORY_BYTES) {
        break;
      }
      int index = askedCount++;
      Wanted wanted = new Wanted(new Range(range.offset(), range.lengthBytes()));
      heldBytes += chargeBytes;
      batch.add(wanted);
      outstanding.add(wanted);
      wanted.arrived.whenComplete((done, thrown) -> ended(index, wanted));
    }
    fetcher.submit(batch, false);
    checkSettled();
  }

  private synchronized void ended(int index, Wanted wanted) {
    if (!outstanding.remove(wanted)) {
      return;
    }
    try {
      arrived.add(new Arrived(index, ranges.get(index), ByteBuffer.wrap(wanted.await())));
    } catch (IOException e) {
      fail(e);
    }
    checkSettled();
    notifyAll();
  }

  private void checkSettled() {
    if (outstanding.isEmpty() && (failure != null || askedCount == ranges.size())) {
      onSettled.accept(this);
    }
  }

  @Override
  public synchronized Optional<RemoteFile.Part> next() throws IOException {
    while (arrived.isEmpty()) {
      if (takenCount == ranges.size()) {
        return Optional.empty();
      }
      if (failure != null) {
        throw failure;
      }
      try {
        wait();
      } catch (InterruptedException e) {
        throw Failures.interrupted();
      }
    }
    Arrived part = arrived.remove();
    takenCount++;
    heldBytes -= Wanted.chargeBytes(part.range.lengthBytes());
    askForMore();
    return Optional.of(part);
  }

  @Override
  public void close() {
    fail(new TransferException(TransferException.Code.CANCELLED, "the list of ranges was closed"));
  }

  private synchronized void fail(IOException why) {
    if (failure == null) {
      failure = why;
      List<Wanted> withdrawn = List.copyOf(outstanding);
      outstanding.clear();
      fetcher.withdraw(withdrawn);
      checkSettled();
      notifyAll();
    }
  }
}
