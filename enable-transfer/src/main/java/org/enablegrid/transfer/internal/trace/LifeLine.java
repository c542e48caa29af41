package org.enablegrid.transfer.internal.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * The steps of one block at one host. A receiver may hear only later that its sender follows the
 * block, so steps wait until then, and are otherwise never recorded. Thread-safe.
 */
public final class LifeLine {
  private static final long UNFOLLOWED = -1;

  /** A block has a few steps, but a peer may send the same one without end. */
  private static final int MAX_WAITING_STEPS = 16;

  private final Tracer tracer;
  private final List<LongConsumer> waiting = new ArrayList<>(4);
  private long number = UNFOLLOWED;

  public LifeLine(Tracer tracer) {
    this.tracer = tracer;
  }

  /** The block is one of the sample, under this number at every host. */
  public synchronized void follow(long blockNumber) {
    number = blockNumber;
    waiting.forEach(task -> task.accept(blockNumber));
    waiting.clear();
  }

  /** Gives the task the block's number, once it has one. */
  public synchronized void ifFollowed(LongConsumer task) {
    if (number != UNFOLLOWED) {
      task.accept(number);
    } else if (waiting.size() < MAX_WAITING_STEPS) {
      waiting.add(task);
    }
  }

  public void passed(Kind step) {
    passed(tracer.event(step));
  }

  public void passed(Event step) {
    ifFollowed(blockNumber -> tracer.record(step.with(Field.BLOCK, blockNumber)));
  }
}
