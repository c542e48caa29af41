package org.enablegrid.transfer.replica;

import java.util.Optional;

/** A piece of queued work, at one moment. Not for implementing outside Enable. */
public interface Job {
  /** How far it has got. */
  enum State {
    QUEUED,
    RUNNING,
    DONE,
    /** Some or all of its files failed. Those of a rule go into later jobs. */
    FAILED,
    CANCELLED
  }

  long id();

  /** What it does, for people. */
  String description();

  State state();

  long files();

  /** Summed over its destinations. Of a submitted transfer, those found so far. */
  long bytes();

  long doneBytes();

  /** The host and process that took it last. */
  Optional<String> worker();

  /** Why it failed, or waits to try again. */
  Optional<String> problem();

  default boolean hasEnded() {
    return state() != State.QUEUED && state() != State.RUNNING;
  }
}
