package org.enablegrid.transfer.internal.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.enablegrid.transfer.replica.Replica.State;
import org.enablegrid.transfer.replica.Rule;

/** Finds the replicas that a file can do without. */
public final class Surplus {
  private Surplus() {}

  /**
   * The removal of one replica, if the verified ones that remain within reach meet every rule, and
   * are at least one. An origin keeps its copy unless it drains, and a file in conflict keeps all.
   *
   * @param among the sites that may lose theirs
   */
  public static Optional<Step.Work> next(FileRecord file, Policy policy, Predicate<String> among) {
    if (!file.sites(State.CONFLICT).isEmpty()) {
      return Optional.empty();
    }
    List<String> verified = file.sites(State.VERIFIED).stream().filter(policy::mayRead).toList();
    List<String> candidates = new ArrayList<>(verified);
    candidates.removeIf(
        site -> !among.test(site) || (policy.isOrigin(site) && !policy.isDraining(site)));
    candidates.sort(Comparator.comparing(site -> !policy.isDraining(site)));
    for (String victim : candidates) {
      List<String> rest =
          verified.stream().filter(site -> !site.equals(victim) && policy.mayWrite(site)).toList();
      if (!rest.isEmpty() && policy.rules().stream().allMatch(rule -> isMet(rule, rest))) {
        String witness = rest.stream().filter(policy::isOrigin).findFirst().orElse(rest.get(0));
        return Optional.of(new Step.Work(JobKind.REMOVE, witness, List.of(victim)));
      }
    }
    return Optional.empty();
  }

  private static boolean isMet(Rule rule, List<String> sites) {
    return sites.containsAll(rule.required())
        && sites.stream().filter(rule.sites()::contains).count() >= rule.copies();
  }
}
