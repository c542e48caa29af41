package org.enablegrid.transfer.internal.rules;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.enablegrid.transfer.replica.Rule;
import org.enablegrid.transfer.replica.SiteMode;

/**
 * What is asked of one data set, and which of its sites can help.
 *
 * @param origin that of its first rule, which may have gone
 * @param modes of the sites that are not active
 * @param unreached the sites that the last scan could not list
 */
public record Policy(
    String origin, List<Rule> rules, Map<String, SiteMode> modes, Set<String> unreached) {

  public boolean isPaused(String site) {
    return modes.get(site) == SiteMode.PAUSED;
  }

  boolean isDraining(String site) {
    return modes.get(site) == SiteMode.DRAINING;
  }

  public boolean mayRead(String site) {
    return !isPaused(site) && !unreached.contains(site);
  }

  boolean mayWrite(String site) {
    return mayRead(site) && !isDraining(site);
  }

  /** For a site that may not be written. */
  String obstacleAt(String site) {
    return isPaused(site)
        ? "is paused"
        : unreached.contains(site) ? "is out of reach" : "is draining";
  }

  public boolean isOrigin(String site) {
    return rules.isEmpty() ? site.equals(origin) : minAgeAt(site).isPresent();
  }

  /** The age at which a new file at this site is taken in; empty if none is. */
  public Optional<Duration> minAgeAt(String site) {
    return rules.stream()
        .filter(rule -> rule.origin().site().orElseThrow().equals(site))
        .map(Rule::minAge)
        .min(Comparator.naturalOrder());
  }

  public int priority() {
    return rules.stream().mapToInt(Rule::priority).max().orElse(0);
  }
}
