package org.enablegrid.transfer.cli;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.enablegrid.transfer.SiteTokens;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TokenTerms;

/** Shows a token's terms, and never its secret. */
final class TokenReport {
  private TokenReport() {}

  /** For example {@code 0b7c… ada read /runs, create /in expires 2030-01-01T00:00:00Z}. */
  static String line(SiteTokens.Entry token) {
    TokenTerms terms = token.terms();
    List<String> rights = new ArrayList<>();
    for (TokenTerms.Right right : TokenTerms.Right.values()) {
      for (FilePath path : terms.paths(right)) {
        String where = path.isRoot() ? " /" : " /" + path;
        rights.add(word(right).replace('_', '-') + (right.concernsFiles() ? where : ""));
      }
    }
    String state = state(token);
    String end =
        switch (state) {
          case "valid" -> terms.expiry().map(time -> "expires " + time).orElse("never expires");
          case "expired" -> "expired " + terms.expiry().orElseThrow();
          default -> state;
        };
    return String.join(
        "  ", token.id(), OsText.show(terms.label()), String.join(", ", rights), end);
  }

  static JsonOutput put(SiteTokens.Entry token, JsonOutput json) {
    TokenTerms terms = token.terms();
    json.put("id", token.id()).put("label", terms.label()).put("state", state(token));
    terms.expiry().ifPresent(time -> json.put("expires", time.toString()));
    for (TokenTerms.Right right : TokenTerms.Right.values()) {
      List<FilePath> paths = terms.paths(right);
      if (right.concernsFiles()) {
        json.put(
            word(right), paths.stream().map(path -> "/" + OsText.decode(path.toBytes())).toList());
      } else {
        json.put(word(right), !paths.isEmpty());
      }
    }
    return json;
  }

  private static String state(SiteTokens.Entry token) {
    if (token.revoked()) {
      return "revoked";
    }
    return token.terms().expiry().filter(Instant.now()::isAfter).isPresent() ? "expired" : "valid";
  }

  private static String word(TokenTerms.Right right) {
    return right.name().toLowerCase(Locale.ROOT);
  }
}
