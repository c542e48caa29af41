package org.enablegrid.transfer.internal.remote.foreign;

/**
 * Finds how many connections fill a path from their rate alone, which is all that a receiver sees.
 * It doubles them, keeps a doubling that gains, and waits ever longer after one that does not.
 * Pure.
 */
final class StreamSearch {
  /** Beyond this a stranger's server would take us for a nuisance. */
  static final int MOST_STREAMS = 64;

  private static final double WORTHWHILE_GAIN = 1.15;
  private static final int FIRST_HOLD_EPOCHS = 8;
  private static final int LONGEST_HOLD_EPOCHS = 128;

  private int streams;
  private int before;
  private double rateBefore;

  /** The first epoch after a change is spent on handshakes and slow start. */
  private int epochsToSkip = 1;

  private int holdEpochs = FIRST_HOLD_EPOCHS;

  StreamSearch(int first) {
    this.streams = Math.min(MOST_STREAMS, first);
    this.before = streams;
  }

  int streams() {
    return streams;
  }

  /**
   * Counts an epoch in which every connection had work.
   *
   * @param lasting whether enough work is left to repay a trial
   */
  void sample(double bytesPerSecond, boolean lasting) {
    if (epochsToSkip > 0) {
      epochsToSkip--;
    } else if (streams > before && bytesPerSecond < rateBefore * WORTHWHILE_GAIN) {
      hold(before);
    } else {
      before = streams;
      rateBefore = bytesPerSecond;
      if (lasting && streams < MOST_STREAMS) {
        streams = Math.min(MOST_STREAMS, 2 * streams);
        epochsToSkip = 1;
      }
    }
  }

  /** Stays at this many for a while. */
  void hold(int count) {
    streams = Math.max(1, count);
    before = streams;
    epochsToSkip = holdEpochs;
    holdEpochs = Math.min(LONGEST_HOLD_EPOCHS, 2 * holdEpochs);
  }
}
