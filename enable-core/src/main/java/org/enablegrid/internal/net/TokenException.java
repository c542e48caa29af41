package org.enablegrid.internal.net;

import org.jspecify.annotations.Nullable;

/** A token was refused. The message says why and what to do, and may be shown to its holder. */
public final class TokenException extends Exception {
  private final boolean undecided;
  private final transient @Nullable Grant grant;

  TokenException(String message) {
    this(message, false, null);
  }

  private TokenException(String message, boolean undecided, @Nullable Grant grant) {
    super(message);
    this.grant = grant;
    this.undecided = undecided;
  }

  static TokenException undecided(String message) {
    return new TokenException(message, true, null);
  }

  /** For a token that is genuine, but holds no more. */
  static TokenException lapsed(Grant grant, String predicate) {
    return new TokenException(
        "the token '" + grant.label() + "' " + predicate + "; ask the site for a new one",
        false,
        grant);
  }

  /** What the token once allowed, if it is the site's own. */
  public @Nullable Grant grant() {
    return grant;
  }

  /** Whether the token could not be checked just now, and may well be good. */
  public boolean isUndecided() {
    return undecided;
  }
}
