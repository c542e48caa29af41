package org.enablegrid.transfer.internal.tuning;

/** What holds a transfer's rate back. */
public enum Limit {
  UNKNOWN("no limit has shown yet"),
  WINDOW("the socket buffers are the limit"),
  LOSS("packet loss is the limit"),
  LINK("the link is full"),
  CPU("a processor is the limit"),
  SOURCE("the sending disk is the limit"),
  SINK("the receiving disk is the limit"),
  RATE_LIMIT("held to the rate limit");

  private final String clause;

  Limit(String clause) {
    this.clause = clause;
  }

  String clause() {
    return clause;
  }
}
