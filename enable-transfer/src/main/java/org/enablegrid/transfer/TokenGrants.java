package org.enablegrid.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TokenTerms;

/** Translates between a token's public terms and the claims that it carries. */
final class TokenGrants {
  private TokenGrants() {}

  static Grant newGrant(TokenTerms terms) {
    Map<FilePath, Set<Grant.Verb>> byPath = new TreeMap<>();
    for (TokenTerms.Right right : TokenTerms.Right.values()) {
      for (FilePath path : terms.paths(right)) {
        byPath.computeIfAbsent(path, any -> new HashSet<>()).addAll(verbsOf(right));
      }
    }
    List<Grant.Scope> scopes = new ArrayList<>();
    byPath.forEach(
        (path, verbs) -> scopes.add(new Grant.Scope(new String(path.toBytes(), UTF_8), verbs)));
    scopes.removeIf(scope -> scope.verbs().isEmpty());
    return new Grant(
        UUID.randomUUID().toString(),
        terms.label(),
        scopes,
        terms.expiry().orElse(null),
        !terms.paths(TokenTerms.Right.DIAL_OUT).isEmpty());
  }

  static TokenTerms termsOf(Grant grant) {
    TokenTerms terms = TokenTerms.of(grant.label());
    for (Grant.Scope scope : grant.scopes()) {
      for (TokenTerms.Right right : TokenTerms.Right.values()) {
        if (right != TokenTerms.Right.DIAL_OUT && scope.verbs().containsAll(verbsOf(right))) {
          terms = terms.allowing(right, FilePath.of(scope.path()));
        }
      }
    }
    terms = grant.mayDialOut() ? terms.allowing(TokenTerms.Right.DIAL_OUT) : terms;
    Instant expiry = grant.expiry();
    return expiry == null ? terms : terms.withExpiry(expiry);
  }

  /** Clients check an upload by its checksum, so whoever may write may ask for one. */
  private static Set<Grant.Verb> verbsOf(TokenTerms.Right right) {
    return switch (right) {
      case READ -> Set.of(Grant.Verb.READ);
      case CREATE -> Set.of(Grant.Verb.CREATE, Grant.Verb.CHECKSUM);
      case OVERWRITE -> Set.of(Grant.Verb.CREATE, Grant.Verb.CHECKSUM, Grant.Verb.OVERWRITE);
      case DELETE -> Set.of(Grant.Verb.DELETE);
      case METRICS -> Set.of(Grant.Verb.OBSERVE);
      case ADVICE -> Set.of(Grant.Verb.OBSERVE, Grant.Verb.ADVISE);
      case DIAL_OUT -> Set.of();
    };
  }
}
