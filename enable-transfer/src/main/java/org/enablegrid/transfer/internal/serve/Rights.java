package org.enablegrid.transfer.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.TokenAuthority;
import org.enablegrid.internal.net.TokenException;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** What one session's token allows, checked at each request. */
record Rights(Grant grant, TokenAuthority tokens) {
  boolean isRevoked() {
    return tokens.revocations().contains(grant);
  }

  boolean allows(Grant.Verb verb, FilePath path) {
    return grant.allows(verb, path.toBytes());
  }

  void checkDialOut() throws TransferException {
    if (!grant.mayDialOut()) {
      throw new TransferException(
          TransferException.Code.PERMISSION_DENIED,
          "the token of " + label() + " may not have the server connect to other sites");
    }
  }

  void checkInForce() throws TransferException {
    try {
      tokens.checkInForce(grant);
    } catch (TokenException e) {
      throw new TransferException(TransferException.Code.UNAUTHENTICATED, Failures.describe(e));
    }
  }

  /** Passes if any of the verbs is allowed; the first names what was refused. */
  void check(FilePath path, Grant.Verb... verbs) throws TransferException {
    checkInForce();
    for (Grant.Verb verb : verbs) {
      if (allows(verb, path)) {
        return;
      }
    }
    throw new TransferException(
        TransferException.Code.PERMISSION_DENIED,
        "the token of "
            + label()
            + " may not "
            + verbs[0].name().toLowerCase(Locale.ROOT)
            + " "
            + path
            + "; ask the site for one that may");
  }

  /**
   * Passes if the token may give {@code from} the name {@code to}. Nothing may become readable by a
   * move.
   */
  void checkMove(FilePath from, FilePath to) throws TransferException {
    check(from, Grant.Verb.RENAME, Grant.Verb.DELETE);
    check(to, Grant.Verb.CREATE);
    boolean readsBelow =
        grant.scopes().stream()
            .anyMatch(
                scope ->
                    scope.verbs().contains(Grant.Verb.READ)
                        && FilePath.of(scope.path()).startsWith(to));
    if (readsBelow || allows(Grant.Verb.READ, to)) {
      check(from, Grant.Verb.READ);
    }
  }

  String label() {
    return FilePath.escape(grant.label().getBytes(UTF_8));
  }
}
