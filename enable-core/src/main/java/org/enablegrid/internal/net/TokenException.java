package org.enablegrid.internal.net;

/** A token was refused. The message says why and what to do, and may be shown to its holder. */
public final class TokenException extends Exception {
  private final boolean expired;
  private final boolean undecided;

  TokenException(String message, boolean expired) {
    this(message, expired, false);
  }

  private TokenException(String message, boolean expired, boolean undecided) {
    super(message);
    this.expired = expired;
    this.undecided = undecided;
  }

  static TokenException undecided(String message) {
    return new TokenException(message, false, true);
  }

  /** Whether the token could not be checked just now, and may well be good. */
  public boolean isUndecided() {
    return undecided;
  }

  /** Whether the token is genuine, but too old. */
  public boolean isExpired() {
    return expired;
  }
}
