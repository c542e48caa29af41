package org.enablegrid.transfer.internal.trace;

import java.util.Locale;

/** What an event says. The wire numbers these by their order, so new ones go last. */
public enum Kind {
  /** The steps of a block's life-line. */
  ASKED,
  READ,
  SENT,
  RECEIVED,
  VERIFIED,
  WRITTEN,

  /** A range that the application wants of a source. */
  REQUEST,
  TCP,
  CPU,
  DECISION,
  CLOCK,
  PROGRESS,
  NOTE,

  /** What the bounds have left out since the last such event. */
  OMITTED,

  /** Gives a watched flow's ports. */
  FLOW,
  END;

  /** Its name in a file. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isStep() {
    return compareTo(WRITTEN) <= 0;
  }
}
