package org.enablegrid.transfer.model;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.model.Direction;

/** Why a path is slow, and what would help. Not for implementing outside Enable. */
public interface Diagnosis {
  /** The round trip, without queueing. */
  Duration rtt();

  /** What holds data back as this host receives it, or sends it. */
  Verdict verdict(Direction direction);

  /** Empty for a healthy path. Of several runs, those that most of them found. */
  List<Finding> findings();

  /** What could not be tested and why, one sentence each. */
  List<String> untested();

  /** One direction. What was not measured is empty. */
  interface Verdict {
    /** One stream with the kernel's defaults, as most programs open it. */
    Trial untuned();

    /** Streams tuned as a transfer tunes them. */
    Optional<Trial> advised();

    /** The advised streams again, from the sender's disk to the receiver's. */
    Optional<Rate> throughDisks();

    /**
     * What one untuned stream will carry once every finding is fixed. Empty if no fix would speed
     * it up.
     */
    OptionalLong expectedBitsPerSecond();

    /** Whether no trial filled the link, so that the fixes may bring more than is expected. */
    boolean mayExceedExpectation();
  }

  /** One way of sending. */
  interface Trial {
    /** From memory to memory, after slow start. */
    Rate rate();

    int streams();

    /** What would hold a copy back, the disks included. Empty if the sender lacks TCP_INFO. */
    Optional<Tuning.Limit> limit();

    /** Why that is the limit: one clause for people. */
    String evidence();
  }

  /**
   * A rate of payload over all runs. With one run, the deviation and the interval's width are 0.
   */
  interface Rate {
    long medianBitsPerSecond();

    /** The sample's standard deviation. */
    long deviationBitsPerSecond();

    /** The lower end of the mean's 95% confidence interval. */
    long lowBitsPerSecond();

    /** Its upper end. */
    long highBitsPerSecond();
  }
}
