package org.enablegrid.transfer.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a site's token allows, to whom, and until when. Immutable. */
public final class TokenTerms {
  private static final int MAX_LABEL_CHARS = 100;

  /** One thing that a token may allow. */
  public enum Right {
    /** Lists, reads and sums files. */
    READ,
    /** Makes files, links and directories under names that are free, and sums files. */
    CREATE,
    /** As {@link #CREATE}, and replaces files and links. */
    OVERWRITE,
    /** Removes files, links and trees. */
    DELETE,
    /** Reads the server's metrics, its dashboard and what it knows of paths. */
    METRICS,
    /** As {@link #METRICS}, and has the server test other hosts and learn from reports. */
    ADVICE,
    /** Has the server connect to other hosts, for a copy between sites. */
    DIAL_OUT;

    /** Whether it holds at a path and below, and not for the server as a whole. */
    public boolean concernsFiles() {
      return this == READ || this == CREATE || this == OVERWRITE || this == DELETE;
    }
  }

  private final String label;
  private final Map<Right, List<FilePath>> paths;
  private final @Nullable Instant expiry;

  private TokenTerms(String label, Map<Right, List<FilePath>> paths, @Nullable Instant expiry) {
    this.label = label;
    this.paths = paths;
    this.expiry = expiry;
  }

  /**
   * Terms that allow nothing yet, and never expire.
   *
   * @param label whose token it is, as logs and errors say
   * @throws IllegalArgumentException if the label is blank, too long or holds a control character
   */
  public static TokenTerms of(String label) {
    if (label.isBlank()
        || label.length() > MAX_LABEL_CHARS
        || label.chars().anyMatch(Character::isISOControl)
        || !UTF_8.newEncoder().canEncode(label)) {
      throw new IllegalArgumentException(
          "a label must be one line of text, of 1 to " + MAX_LABEL_CHARS + " characters");
    }
    return new TokenTerms(label, Map.of(), null);
  }

  /** Also allows this everywhere. */
  public TokenTerms allowing(Right right) {
    return allowing(right, FilePath.ROOT);
  }

  /**
   * Also allows this at a path and below it.
   *
   * @throws IllegalArgumentException if the path is not UTF-8, or the right does not concern files
   */
  public TokenTerms allowing(Right right, FilePath path) {
    if (!right.concernsFiles() && !path.isRoot()) {
      throw new IllegalArgumentException(right + " concerns the whole server, and takes no path");
    }
    if (!FilePath.of(new String(path.toBytes(), UTF_8)).equals(path)) {
      throw new IllegalArgumentException(path + " is not UTF-8; name a directory above it");
    }
    Map<Right, List<FilePath>> more = new HashMap<>(paths);
    more.put(right, Stream.concat(paths(right).stream(), Stream.of(path)).distinct().toList());
    return new TokenTerms(label, more, expiry);
  }

  /** Ends at this time, rounded down to a second. */
  public TokenTerms withExpiry(Instant expiry) {
    return new TokenTerms(label, paths, Instant.ofEpochSecond(expiry.getEpochSecond()));
  }

  public String label() {
    return label;
  }

  /** Where a right was given: the root for everywhere, and none if it was not. */
  public List<FilePath> paths(Right right) {
    return paths.getOrDefault(right, List.of());
  }

  /** Empty for never. */
  public Optional<Instant> expiry() {
    return Optional.ofNullable(expiry);
  }
}
