package org.enablegrid.transfer.replica;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.enablegrid.transfer.model.Location;
import org.jspecify.annotations.Nullable;

/**
 * How many copies a file or tree is to have, and where. Immutable: each {@code with} returns a
 * changed copy. What is impossible throws {@link IllegalArgumentException}.
 */
public final class Rule {
  /** The highest priority. The lowest is its negative. */
  public static final int MAX_PRIORITY = 1000;

  private final Location origin;
  private final int copies;
  private final List<String> sites;
  private List<String> required = List.of();
  private int priority;
  private Duration minAge = Duration.ZERO;
  private Optional<Instant> expiry = Optional.empty();

  private Rule(Location origin, int copies, List<String> sites) {
    this.origin = origin;
    this.copies = copies;
    this.sites = sites;
  }

  /**
   * Keeps so many copies of each file that appears at the origin, under the same path at some of
   * these sites. The origin is one of them, named or not, and its copy counts.
   */
  public static Rule of(Location origin, int copies, List<String> sites) {
    require(origin.site().isPresent(), origin + " is not at a site; give the origin as SITE:path");
    Set<String> all = new TreeSet<>(sites);
    all.add(origin.site().get());
    all.forEach(SiteNames::checked);
    require(copies >= 1, "a rule needs at least one copy, not " + copies);
    require(
        copies <= all.size(),
        copies + " copies do not fit on " + String.join(", ", all) + "; name more sites");
    return new Rule(Location.of(origin.site().get(), origin.sitePath()), copies, List.copyOf(all));
  }

  /** Has these of its sites hold a copy each. */
  public Rule withRequired(List<String> sites) {
    Rule copy = duplicate();
    copy.required = List.copyOf(new TreeSet<>(sites));
    for (String site : copy.required) {
      require(
          this.sites.contains(SiteNames.checked(site)),
          site + " is required but not among the rule's sites; add it there");
    }
    require(
        copy.required.size() <= copies,
        "more sites are required than there are copies; ask for " + copy.required.size());
    return copy;
  }

  /** Where jobs must wait, those of a higher priority go first. The default is 0. */
  public Rule withPriority(int priority) {
    require(
        priority >= -MAX_PRIORITY && priority <= MAX_PRIORITY,
        "a priority is from -" + MAX_PRIORITY + " to " + MAX_PRIORITY + ", not " + priority);
    Rule copy = duplicate();
    copy.priority = priority;
    return copy;
  }

  /** Takes a new file in only when it has not been modified for this long. */
  public Rule withMinAge(Duration minAge) {
    require(!minAge.isNegative(), "an age cannot be " + minAge);
    Rule copy = duplicate();
    copy.minAge = minAge.truncatedTo(ChronoUnit.MILLIS);
    return copy;
  }

  /** Ends the rule then. Its copies stay. */
  public Rule withExpiry(Instant expiry) {
    Rule copy = duplicate();
    copy.expiry = Optional.of(expiry.truncatedTo(ChronoUnit.MILLIS));
    return copy;
  }

  public Location origin() {
    return origin;
  }

  public int copies() {
    return copies;
  }

  /** Sorted, with the origin's. */
  public List<String> sites() {
    return sites;
  }

  public List<String> required() {
    return required;
  }

  public int priority() {
    return priority;
  }

  public Duration minAge() {
    return minAge;
  }

  public Optional<Instant> expiry() {
    return expiry;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rule rule && fields().equals(rule.fields());
  }

  @Override
  public int hashCode() {
    return fields().hashCode();
  }

  @Override
  public String toString() {
    return copies
        + (copies == 1 ? " copy of " : " copies of ")
        + origin
        + " among "
        + String.join(",", sites)
        + (required.isEmpty() ? "" : ", always at " + String.join(",", required))
        + (priority == 0 ? "" : ", priority " + priority)
        + (minAge.isZero() ? "" : ", once " + minAge.toSeconds() + " s old")
        + expiry.map(end -> ", until " + end.truncatedTo(ChronoUnit.SECONDS)).orElse("");
  }

  private List<?> fields() {
    return List.of(origin, copies, sites, required, priority, minAge, expiry);
  }

  private Rule duplicate() {
    Rule copy = new Rule(origin, copies, sites);
    copy.required = required;
    copy.priority = priority;
    copy.minAge = minAge;
    copy.expiry = expiry;
    return copy;
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
