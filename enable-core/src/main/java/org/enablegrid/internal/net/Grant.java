package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a token allows.
 *
 * @param id unique, for revocation and the audit log
 * @param label whose token it is
 * @param expiry null for never
 * @param mayDialOut whether the server may connect to other hosts for the holder
 * @param startBy after this no session may begin, though one under way goes on; null for never
 */
public record Grant(
    String id,
    String label,
    List<Scope> scopes,
    @Nullable Instant expiry,
    boolean mayDialOut,
    @Nullable Instant startBy) {
  /** One kind of right. None implies another. */
  public enum Verb {
    READ,
    CREATE,
    OVERWRITE,
    DELETE,
    /** Takes a name away by moving what has it, which DELETE allows too. */
    RENAME,
    /** Asks for a file's checksum, which READ allows too. */
    CHECKSUM,
    /** Has the advice service test, learn and forget paths. */
    ADVISE,
    /** Reads a server's metrics and what it knows of paths, which ADVISE allows too. */
    OBSERVE
  }

  /**
   * Rights over a path and everything below it.
   *
   * @param path relative to the root, which is ""; spare slashes and dots are dropped
   */
  public record Scope(String path, Set<Verb> verbs) {
    public Scope {
      List<String> components = new ArrayList<>(List.of(path.split("/", -1)));
      components.removeAll(List.of("", "."));
      if (components.contains("..")) {
        throw new IllegalArgumentException(
            "a token's path cannot contain '..'; name it from the root");
      }
      path = String.join("/", components);
      verbs = Set.copyOf(verbs);
    }

    /** As tokens hold it: {@code READ,CREATE:runs/42}. */
    @Override
    public String toString() {
      return String.join(",", verbs.stream().sorted().map(Enum::name).toList()) + ":" + path;
    }

    private Optional<Scope> sharedWith(Scope other) {
      Set<Verb> both = new HashSet<>(verbs);
      both.retainAll(other.verbs);
      Scope inner = path.length() > other.path.length() ? this : other;
      byte[] innerPath = inner.path.getBytes(UTF_8);
      return both.isEmpty() || !covers(innerPath) || !other.covers(innerPath)
          ? Optional.empty()
          : Optional.of(new Scope(inner.path, both));
    }

    private boolean covers(byte[] candidate) {
      byte[] prefix = path.getBytes(UTF_8);
      int length = prefix.length;
      return length == 0
          || (candidate.length >= length
              && Arrays.equals(prefix, 0, length, candidate, 0, length)
              && (candidate.length == length || candidate[length] == '/'));
    }
  }

  public Grant {
    scopes = List.copyOf(scopes);
  }

  public Grant(
      String id, String label, List<Scope> scopes, @Nullable Instant expiry, boolean mayDialOut) {
    this(id, label, scopes, expiry, mayDialOut, null);
  }

  /**
   * What this grant and the wanted scopes both allow. It keeps the id, so it is revoked with this.
   */
  public Grant narrowedTo(List<Scope> wanted, boolean dialOut, Instant latestStart) {
    List<Scope> common = new ArrayList<>();
    for (Scope mine : scopes) {
      wanted.forEach(theirs -> mine.sharedWith(theirs).ifPresent(common::add));
    }
    return new Grant(
        id,
        label,
        common,
        expiry,
        mayDialOut && dialOut,
        startBy != null && startBy.isBefore(latestStart) ? startBy : latestStart);
  }

  /** Every right over the whole root, for ever, under a new id. */
  public static Grant everything(String label) {
    return new Grant(
        UUID.randomUUID().toString(),
        label,
        List.of(new Scope("", EnumSet.allOf(Verb.class))),
        null,
        true);
  }

  /** Whether a verb is allowed on a relative, '/'-separated path. One with ".." never is. */
  public boolean allows(Verb verb, byte[] path) {
    for (Scope scope : scopes) {
      if (scope.verbs().contains(verb) && scope.covers(path)) {
        return !climbs(path);
      }
    }
    return false;
  }

  /** Whether it may know the server's peers and load. */
  public boolean mayObserve() {
    return allows(Verb.OBSERVE, new byte[0]) || mayAdvise();
  }

  /** Whether it may have paths tested, learnt and forgotten. */
  public boolean mayAdvise() {
    return allows(Verb.ADVISE, new byte[0]);
  }

  private static boolean climbs(byte[] path) {
    return ("/" + new String(path, StandardCharsets.ISO_8859_1) + "/").contains("/../");
  }
}
