package org.enablegrid.transfer.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.TokenAuthority;
import org.enablegrid.internal.net.TokenException;
import org.enablegrid.transfer.internal.activity.Activity;
import org.enablegrid.transfer.internal.activity.AuditLog;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** What one caller's token and the server's guards allow. Each refusal goes to the audit log. */
record Rights(Grant grant, TokenAuthority tokens, Guards guards, AuditLog.Trail trail) {
  private static final Set<Grant.Verb> CHANGING =
      Set.of(Grant.Verb.CREATE, Grant.Verb.OVERWRITE, Grant.Verb.DELETE, Grant.Verb.RENAME);

  static Rights of(Serving serving, Activity.Protocol protocol, InetAddress peer, Grant grant) {
    Guards guards = serving.guards();
    return new Rights(grant, serving.tokens(), guards, guards.audit().trail(protocol, peer, grant));
  }

  /** The same, for a copy that the server runs for this caller. */
  Rights ordering(InetAddress peer) {
    return new Rights(
        grant, tokens, guards, guards.audit().trail(Activity.Protocol.ORDER, peer, grant));
  }

  boolean isRevoked() {
    return tokens.revocations().contains(grant);
  }

  boolean allows(Grant.Verb verb, FilePath path) {
    return grant.allows(verb, path.toBytes());
  }

  void checkDialOut() throws TransferException {
    if (!grant.mayDialOut()) {
      throw refusal(
          "dial",
          "",
          "the token of " + label() + " may not have the server connect to other sites");
    }
  }

  /** Passes unless files' bytes would travel in the clear at a server that forbids it. */
  void checkEncrypted(boolean encrypted) throws TransferException {
    if (guards.encryptionRequired() && !encrypted) {
      throw refusal(
          "enter",
          "",
          "the server requires encryption; leave out --no-encrypt, and give URLs as https");
    }
  }

  private TransferException refusal(String action, String fields, String message) {
    TransferException why =
        new TransferException(TransferException.Code.PERMISSION_DENIED, message);
    trail.note(action, fields, why);
    return why;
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
    try {
      checkInForce();
    } catch (TransferException lapsed) {
      trail.note(word(verbs[0]), AuditLog.field("path", path), lapsed);
      throw lapsed;
    }
    if (guards.readOnly() && CHANGING.containsAll(List.of(verbs))) {
      throw refusal(
          word(verbs[0]),
          AuditLog.field("path", path),
          "cannot " + word(verbs[0]) + " " + path + ": the server is read-only; use another");
    }
    for (Grant.Verb verb : verbs) {
      if (allows(verb, path)) {
        return;
      }
    }
    throw refusal(
        word(verbs[0]),
        AuditLog.field("path", path),
        "the token of "
            + label()
            + " may not "
            + word(verbs[0])
            + " "
            + path
            + "; ask the site for one that may");
  }

  private static String word(Grant.Verb verb) {
    return verb.name().toLowerCase(Locale.ROOT);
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
