package org.enablegrid.transfer.internal.local;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;

/**
 * Holds blocks to a server's rate. They keep their memory while they wait, which stops whoever
 * makes them, or closes the sender's window. Lives on the loop.
 */
public final class RateGate {
  private record Waiting(Block block, BooleanSupplier unwanted, Consumer<Block> writer) {}

  private final Loop loop;
  private final SharedRate rate;
  private final Queue<Waiting> waiting = new ArrayDeque<>(0);
  private boolean paused;

  public RateGate(Loop loop, SharedRate rate) {
    this.loop = loop;
    this.rate = rate;
  }

  /** 0 if there is no limit. */
  public long maxBytesPerSecond() {
    return rate.cap(0);
  }

  /** A size in which blocks pass smoothly. */
  public int largestBlockBytes(int wantedBytes) {
    return rate.largestBlockBytes(wantedBytes);
  }

  /** Hands the block to the writer in its turn, or sooner once it is unwanted. */
  public void admit(Block block, BooleanSupplier unwanted, Consumer<Block> writer) {
    if (rate.isLimited() && !block.isZeros()) {
      waiting.add(new Waiting(block, unwanted, writer));
      advance();
    } else {
      writer.accept(block);
    }
  }

  /** Only one turn is booked at a time, so a transfer that ends holds no other back. */
  private void advance() {
    while (!paused && !waiting.isEmpty()) {
      Waiting first = waiting.element();
      long waitNanos =
          first.unwanted.getAsBoolean() ? 0 : rate.reserveNanos(first.block.range().length());
      if (waitNanos > 0) {
        paused = true;
        loop.after(waitNanos, this::resume);
      } else {
        passFirst();
      }
    }
  }

  private void resume() {
    paused = false;
    passFirst();
    advance();
  }

  private void passFirst() {
    Waiting first = waiting.poll();
    if (first != null) {
      first.writer.accept(first.block);
    }
  }

  /** Once no block is wanted. */
  public void close() {
    waiting.forEach(left -> left.block.release());
    waiting.clear();
  }
}
