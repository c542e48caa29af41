package org.enablegrid.transfer.internal.trace;

import java.util.Locale;

/** What an event can hold. The wire numbers these by their order, so new ones go last. */
public enum Field {
  BLOCK,
  PEER,
  SESSION,
  STREAM,
  FILE,
  OFFSET,
  BYTES,
  DELIVERED_BYTES,
  RECEIVED_BYTES,
  SENT_BYTES,
  RETRANSMITTED_BYTES,
  RTT_US,
  MIN_RTT_US,
  CWND_BYTES,
  PEER_WINDOW_BYTES,
  IN_FLIGHT_BYTES,
  UNSENT_BYTES,
  BUSY_US,
  WINDOW_LIMITED_US,
  BUFFER_LIMITED_US,
  BUSY_PERCENT,
  STREAMS,
  BUFFER_BYTES,
  CONGESTION_CONTROL,
  PACING_BYTES_PER_S,
  LINK_BYTES_PER_S,
  LIMIT,
  REASON,
  OFFSET_US,
  ERROR_US,
  FILES,
  FILES_FAILED,
  ERROR,
  TEXT,
  REQUESTS,
  EVENTS,
  PORT,
  PEER_PORT,
  PROGRAM;

  /** Every other field is a whole number. */
  public boolean isText() {
    return switch (this) {
      case PEER, FILE, CONGESTION_CONTROL, LIMIT, REASON, ERROR, TEXT, PROGRAM -> true;
      default -> false;
    };
  }

  /** Its name in a file. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
