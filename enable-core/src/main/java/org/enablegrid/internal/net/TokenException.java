package org.enablegrid.internal.net;

/** A token was refused. The message says why and what to do, and may be shown to its holder. */
public final class TokenException extends Exception {
  private final boolean expired;

  TokenException(String message, boolean expired) {
    super(message);
    this.expired = expired;
  }

  /** Whether the token is genuine, but too old. */
  public boolean isExpired() {
    return expired;
  }
}
