package org.enablegrid.transfer.internal.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.enablegrid.internal.net.Grant;

/** What the holder of a token may learn of a server. */
public record Viewer(Grant grant) {
  /** Whether it may know the server's peers and load, as it may by {@code enable.listPaths}. */
  public boolean isOperator() {
    return grant.mayObserve();
  }

  /** Whether it may know that something is done under a grant. */
  public boolean sees(Grant other) {
    return isOperator() || owns(other);
  }

  /** Whether it may also know to which files. */
  public boolean seesNamesOf(Grant other) {
    return owns(other) || seesAllNames();
  }

  /** Whether it may know the names of all files. */
  public boolean seesAllNames() {
    return isOperator() && grant.allows(Grant.Verb.READ, new byte[0]);
  }

  /** A grant lent to another site has its token's id, and must not show what the token does. */
  private boolean owns(Grant other) {
    return grant.id().equals(other.id()) && other.scopes().stream().allMatch(this::covers);
  }

  private boolean covers(Grant.Scope scope) {
    byte[] path = scope.path().getBytes(UTF_8);
    return scope.verbs().stream().allMatch(verb -> grant.allows(verb, path));
  }
}
