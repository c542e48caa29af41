package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.enablegrid.internal.net.Grant.Verb;

/** Reads the {@code scope} claim of the WLCG Common JWT Profile, and that of SciTokens. */
final class StorageScopes {
  private static final Set<Verb> READ = Set.of(Verb.READ);
  private static final Set<Verb> CREATE = Set.of(Verb.CREATE, Verb.RENAME, Verb.CHECKSUM);
  private static final Set<Verb> MODIFY =
      Set.of(Verb.CREATE, Verb.OVERWRITE, Verb.DELETE, Verb.CHECKSUM);
  private static final Map<String, Set<Verb>> VERBS =
      Map.of(
          "storage.read", READ,
          "storage.create", CREATE,
          "storage.modify", MODIFY,
          "read", READ,
          "write", MODIFY);

  private StorageScopes() {}

  /**
   * Other scopes grant nothing.
   *
   * @throws IllegalArgumentException if a storage scope has no absolute path, or one that climbs
   */
  static List<Grant.Scope> parse(String claim, String basePath) {
    List<Grant.Scope> scopes = new ArrayList<>();
    for (String scope : claim.split(" ", -1)) {
      String[] parts = scope.split(":", 2);
      Set<Verb> verbs = VERBS.get(parts[0]);
      boolean hasPath = parts.length == 2 && parts[1].startsWith("/");
      if (verbs != null && hasPath) {
        String path = URLDecoder.decode(parts[1].replace("+", "%2B"), UTF_8);
        scopes.add(new Grant.Scope(basePath + path, verbs));
      } else if (verbs != null && parts[0].startsWith("storage.")) {
        throw new IllegalArgumentException(parts[0] + " has no path");
      }
    }
    return scopes;
  }
}
