package org.enablegrid.internal.net;

import org.jspecify.annotations.Nullable;

/** Hears of what a token does, or is refused, at the port's own HTTP addresses. */
public interface Auditor {
  /**
   * Must not block.
   *
   * @param grant null if the caller showed none that is the site's
   * @param subject the method or the address, which may hold the caller's text
   * @param refusal null if it was done
   */
  void note(HttpCall call, @Nullable Grant grant, String subject, @Nullable String refusal);
}
