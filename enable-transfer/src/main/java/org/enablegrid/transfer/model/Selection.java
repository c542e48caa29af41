package org.enablegrid.transfer.model;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.enablegrid.transfer.internal.names.Glob;

/**
 * Which of a source's files a transfer takes. Immutable: each {@code with} returns a changed copy,
 * and throws {@link IllegalArgumentException} for what is malformed.
 *
 * <p>Paths here are relative to the source. Where a request has several sources, or its source is a
 * file, they begin with the source's name.
 */
public final class Selection {
  /** Every file, with links as links. */
  public static final Selection ALL = new Selection();

  private static final int MD5_DIGITS = 32;
  private static final int SHA256_DIGITS = 64;

  /** A file or tree below the source, and the path that it gets below the destination. */
  public record Pair(FilePath source, FilePath destination) {}

  private List<String> includes = List.of();
  private List<String> excludes = List.of();
  private Optional<List<FilePath>> paths = Optional.empty();
  private Optional<List<Pair>> pairs = Optional.empty();
  private Map<FilePath, String> checksums = Map.of();
  private Duration minAge = Duration.ZERO;
  private boolean followLinks;

  private Selection() {}

  /**
   * Takes only what matches one of these patterns, or lies in a directory that does. In a pattern,
   * {@code *}, {@code ?} and {@code [a-z]} match within a name, and {@code **} any number of names.
   * A leading slash ties it to the top of the source, and a trailing one to directories.
   */
  public Selection withIncludes(List<String> patterns) {
    Selection copy = duplicate();
    copy.includes = checked(patterns);
    return copy;
  }

  /** Leaves out what matches one of these patterns, even if it is included. */
  public Selection withExcludes(List<String> patterns) {
    Selection copy = duplicate();
    copy.excludes = checked(patterns);
    return copy;
  }

  /** Takes only these files and trees, and lists nothing else. One that is missing fails. */
  public Selection withPaths(List<FilePath> paths) {
    Selection copy = duplicate();
    copy.paths = Optional.of(List.copyOf(paths));
    return copy;
  }

  /** Takes only these files and trees, each to a path of its own. */
  public Selection withPairs(List<Pair> pairs) {
    Set<FilePath> taken = new HashSet<>();
    for (Pair pair : pairs) {
      if (pair.source().isRoot() || pair.destination().isRoot()) {
        throw new IllegalArgumentException("a pair has an empty path; name both of its ends");
      }
      if (!taken.add(pair.destination())) {
        throw new IllegalArgumentException(
            "two pairs would land on " + pair.destination() + "; give each its own destination");
      }
    }
    Selection copy = duplicate();
    copy.pairs = Optional.of(List.copyOf(pairs));
    return copy;
  }

  /**
   * Holds files to these MD5 or SHA-256 checksums, in hex. A source that has another fails and is
   * not copied, and a copy that has another is replaced. Files that are not named go as usual.
   */
  public Selection withChecksums(Map<FilePath, String> checksums) {
    Map<FilePath, String> lowerCase = new HashMap<>();
    for (Map.Entry<FilePath, String> entry : checksums.entrySet()) {
      String hex = entry.getValue();
      if ((hex.length() != MD5_DIGITS && hex.length() != SHA256_DIGITS)
          || !hex.chars().allMatch(HexFormat::isHexDigit)) {
        throw new IllegalArgumentException(
            "the checksum of " + entry.getKey() + " is neither MD5 nor SHA-256 in hex");
      }
      lowerCase.put(entry.getKey(), hex.toLowerCase(Locale.ROOT));
    }
    Selection copy = duplicate();
    copy.checksums = Collections.unmodifiableMap(lowerCase);
    return copy;
  }

  /** Leaves out files modified less than this long before the transfer starts. */
  public Selection withMinAge(Duration minAge) {
    if (minAge.isNegative()) {
      throw new IllegalArgumentException("an age cannot be " + minAge);
    }
    Selection copy = duplicate();
    copy.minAge = minAge;
    return copy;
  }

  /**
   * Takes what links lead to, in place of the links. At a site they are followed only within its
   * root and the token's rights. One that dangles or loops fails.
   */
  public Selection withFollowLinks(boolean followLinks) {
    Selection copy = duplicate();
    copy.followLinks = followLinks;
    return copy;
  }

  public List<String> includes() {
    return includes;
  }

  public List<String> excludes() {
    return excludes;
  }

  public Optional<List<FilePath>> paths() {
    return paths;
  }

  public Optional<List<Pair>> pairs() {
    return pairs;
  }

  public Map<FilePath, String> checksums() {
    return checksums;
  }

  public Duration minAge() {
    return minAge;
  }

  public boolean followLinks() {
    return followLinks;
  }

  private static List<String> checked(List<String> patterns) {
    patterns.forEach(Glob::of);
    return List.copyOf(patterns);
  }

  private Selection duplicate() {
    Selection copy = new Selection();
    copy.includes = includes;
    copy.excludes = excludes;
    copy.paths = paths;
    copy.pairs = pairs;
    copy.checksums = checksums;
    copy.minAge = minAge;
    copy.followLinks = followLinks;
    return copy;
  }
}
