package org.enablegrid.transfer.internal.wire;

/** The numbers of the session's own frames. {@link Requests} and {@link Replies} follow from 32. */
final class FrameType {
  static final int HELLO = 0;
  static final int REFUSED = 1;
  static final int RESUME = 2;
  static final int STATUS = 3;
  static final int GOODBYE = 4;

  /** From here on frames are counted, and sent again if their connection is lost. */
  static final int FIRST_RELIABLE = 8;

  static final int WELCOME = 8;
  static final int STREAM_ENDED = 9;
  static final int BLOCK_DAMAGED = 10;
  static final int WANT_STREAMS = 11;
  static final int TUNED = 12;

  static final int TRACE = 16;
  static final int EVENTS = 17;
  static final int CLOCK = 18;
  static final int FOLLOW = 19;

  static final int FIRST_APPLICATION = 32;

  private FrameType() {}
}
