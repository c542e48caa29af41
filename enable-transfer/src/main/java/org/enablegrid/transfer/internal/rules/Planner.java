package org.enablegrid.transfer.internal.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.replica.Replica.State;
import org.enablegrid.transfer.replica.Rule;

/** Finds the next step that brings one file closer to its rules. */
public final class Planner {
  /** After so many failures a replica that cannot be verified stops counting as a copy. */
  private static final int PATIENCE_FAILURES = 2;

  private final FileRecord file;
  private final Policy policy;
  private final Outlook outlook;
  private final int failures;
  private final List<String> sources;

  /** The sites that have a copy, or are to get one. */
  private final Set<String> counted = new HashSet<>();

  private final Set<String> destinations = new TreeSet<>();
  private final List<String> obstacles = new ArrayList<>();

  private Planner(FileRecord file, Policy policy, Outlook outlook) {
    this.file = file;
    this.policy = policy;
    this.outlook = outlook;
    this.failures = file.standing().failures();
    this.sources = file.sites(State.VERIFIED).stream().filter(policy::mayRead).toList();
  }

  public static Step plan(FileRecord file, Policy policy, Outlook outlook) {
    return policy.rules().isEmpty() ? new Step.Met() : new Planner(file, policy, outlook).plan();
  }

  private Step plan() {
    List<String> unread =
        file.sites(State.UNVERIFIED).stream()
            .filter(policy::mayRead)
            .sorted(Comparator.comparing(site -> !policy.isOrigin(site)))
            .toList();
    if (!unread.isEmpty() && (sources.isEmpty() || failures < PATIENCE_FAILURES)) {
      return new Step.Work(JobKind.VERIFY, "", unread);
    }
    file.sites(State.CONFLICT).stream()
        .findFirst()
        .ifPresent(
            site ->
                obstacles.add(
                    "the replica at "
                        + site
                        + " is another version; pick one with 'egrid resolve'"));
    List<String> repairs = findRepairs();
    place();
    if (!sources.isEmpty() && (!repairs.isEmpty() || !destinations.isEmpty())) {
      // A repair that keeps failing must not keep the file from new sites, nor the reverse.
      return destinations.isEmpty() || (!repairs.isEmpty() && failures % 4 < 2)
          ? work(JobKind.REPAIR, repairs.subList(0, 1))
          : work(
              JobKind.COPY, destinations.stream().limit(TransferRequest.MAX_DESTINATIONS).toList());
    }
    if (!unread.isEmpty()) {
      return new Step.Work(JobKind.VERIFY, "", unread);
    }
    if (sources.isEmpty()
        && (!repairs.isEmpty() || !obstacles.isEmpty() || file.sites(State.VERIFIED).isEmpty())) {
      return new Step.Stuck(whyNoSource());
    }
    return obstacles.isEmpty() ? new Step.Met() : new Step.Stuck(obstacles.get(0));
  }

  /** Also counts the copies. One whose site is out of reach is unknown, not missing. */
  private List<String> findRepairs() {
    List<String> repairs = new ArrayList<>();
    for (String site : file.sites(State.DAMAGED, State.OUTDATED)) {
      if (policy.mayWrite(site)) {
        repairs.add(site);
      } else if (!policy.isDraining(site)) {
        obstacles.add(
            "the replica at " + site + " needs replacing, but the site " + policy.obstacleAt(site));
      }
    }
    if (failures < PATIENCE_FAILURES) {
      counted.addAll(repairs);
    }
    counted.addAll(file.sites(State.VERIFIED));
    for (String site : file.sites(State.UNVERIFIED)) {
      if (!policy.mayRead(site)) {
        counted.add(site);
        obstacles.add(
            "the replica at " + site + " is unverified, and the site " + policy.obstacleAt(site));
      }
    }
    counted.removeIf(policy::isDraining);
    Collections.rotate(repairs, -failures / 4);
    return repairs;
  }

  /** A required site keeps its place while it cannot be written, so that no surplus is made. */
  private void place() {
    for (Rule rule : policy.rules()) {
      for (String site : rule.required()) {
        if (!counted.contains(site)) {
          obstacleAt(site)
              .ifPresentOrElse(
                  why -> obstacles.add(site + " is required, but " + why),
                  () -> destinations.add(site));
        }
        if (!policy.isDraining(site)) {
          counted.add(site);
        }
      }
    }
    for (Rule rule : policy.rules()) {
      List<String> others = rule.sites().stream().filter(site -> !counted.contains(site)).toList();
      int lacking = rule.copies() - (rule.sites().size() - others.size());
      if (lacking > 0) {
        placeAmong(others, lacking, rule);
      }
    }
  }

  private void placeAmong(List<String> sites, int lacking, Rule rule) {
    List<String> open = new ArrayList<>();
    StringJoiner closed = new StringJoiner(", ");
    for (String site : sites) {
      obstacleAt(site).ifPresentOrElse(why -> closed.add(site + " " + why), () -> open.add(site));
    }
    if (open.size() > lacking) {
      open.sort(bestDestinationFirst());
      // Every second failure tries other destinations, and every failure another source.
      Collections.rotate(open, -failures / 2);
    } else if (open.size() < lacking) {
      obstacles.add("no site is left for " + rule.copies() + " copies: " + closed);
    }
    List<String> chosen = open.subList(0, Math.min(lacking, open.size()));
    destinations.addAll(chosen);
    counted.addAll(chosen);
  }

  private Optional<String> obstacleAt(String site) {
    if (!policy.mayWrite(site)) {
      return Optional.of(policy.obstacleAt(site));
    } else if (file.stateAt(site) != State.MISSING) {
      return Optional.of("holds something else");
    } else if (sources.isEmpty()) {
      return Optional.of("has nothing to copy from");
    }
    return outlook.freeBytes(site) < file.stamp().sizeBytes()
        ? Optional.of("is full")
        : Optional.empty();
  }

  /** Where it went missing; then by the path there, by room in powers of two, and by distance. */
  private Comparator<String> bestDestinationFirst() {
    return Comparator.<String, Boolean>comparing(site -> !file.replicas().containsKey(site))
        .thenComparing(this::bestLinkTo, Outlook.Link.BY_RATE)
        .thenComparingInt(site -> Long.numberOfLeadingZeros(outlook.freeBytes(site)))
        .thenComparingInt(site -> bestLinkTo(site).rttMicros());
  }

  private Outlook.Link bestLinkTo(String site) {
    return sources.stream()
        .map(source -> outlook.link(source, site))
        .min(Outlook.Link.FASTEST_FIRST)
        .orElseThrow();
  }

  /** The targets feed one another, so the source needs a good path to only one of them. */
  private Step work(JobKind kind, List<String> targets) {
    List<String> ranked = new ArrayList<>(sources);
    ranked.sort(
        Comparator.comparing(
            source ->
                targets.stream()
                    .map(target -> outlook.link(source, target))
                    .min(Outlook.Link.FASTEST_FIRST)
                    .orElseThrow(),
            Outlook.Link.FASTEST_FIRST));
    return new Step.Work(kind, ranked.get(failures % ranked.size()), targets);
  }

  private String whyNoSource() {
    List<String> away = file.sites(State.VERIFIED, State.UNVERIFIED);
    if (!away.isEmpty()) {
      return "its copy is at " + away.get(0) + ", which " + policy.obstacleAt(away.get(0));
    }
    List<String> others = file.sites(State.CONFLICT, State.DAMAGED, State.OUTDATED);
    return others.isEmpty()
        ? "no copy is left; put one back, or drop it with 'egrid catalog forget'"
        : "no verified copy is left, and what "
            + String.join(", ", others)
            + " holds differs; put one back, or accept that with 'egrid resolve'";
  }
}
