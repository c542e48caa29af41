package org.enablegrid.transfer.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.enablegrid.transfer.replica.Replica;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
  /** A site may be {@code full}, {@code roomy}, {@code fast} to reach, or {@code near}. */
  private record Sites(Map<String, String> traits) implements Outlook {
    @Override
    public Link link(String from, String to) {
      return new Link(
          is(from, "fast") || is(to, "fast") ? 100_000_000 : 10_000_000,
          is(to, "near") ? 1000 : 50_000);
    }

    @Override
    public long freeBytes(String site) {
      return is(site, "full") ? 99 : is(site, "roomy") ? 1L << 50 : 1L << 40;
    }

    private boolean is(String site, String trait) {
      return trait.equals(traits.get(site));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # rules     | replicas                            | sites          | failures | step
          3 abcd      | a=unverified c=unverified           |                | 0 | verify >ac
          3 abcd      | a=verified                          |                | 0 | copy a>bc
          1 abcd      | a=verified                          |                | 0 | met
                      | a=damaged                           |                | 0 | met
          2 abcd      | a=verified                          | d=fast c=roomy | 0 | copy a>d
          2 abcd      | a=verified                          | d=near c=roomy | 0 | copy a>c
          2 abcd      | a=verified                          | d=near         | 0 | copy a>d
          2 abcd      | a=verified                          | b=full         | 0 | copy a>c
          3 abc       | a=verified b=verified               | b=fast         | 0 | copy b>c
          2 abcd      | a=verified d=missing                | b=fast         | 0 | copy a>d
          2 ab        | a=missing b=verified                |                | 0 | copy b>a
          2 abcd !d   | a=verified b=verified               |                | 0 | copy a>d
          2 abc; 2 ac | a=verified                          |                | 0 | copy a>bc
          2 ac; 2 abc | a=verified                          |                | 0 | copy a>c
          2 ab        | a=verified d=verified               |                | 0 | copy a>b
          2 abc       | a=verified b=damaged                |                | 0 | repair a>b
          1 abc       | a=outdated b=verified               |                | 0 | repair b>a
          2 abc       | a=verified b=damaged                |                | 2 | copy a>c
          2 abc       | a=verified b=unverified             |                | 2 | copy a>c
          3 abcd      | a=verified b=verified               |                | 1 | copy b>c
          3 abcd      | a=verified b=verified               |                | 2 | copy a>d
          2 abc       | a=verified b=verified               | b=down         | 0 | met
          2 abc       | a=verified b=verified               | b=paused       | 0 | met
          2 abc       | a=verified b=verified               | a=down b=down  | 0 | met
          2 abc       | a=verified b=verified               | b=draining     | 0 | copy a>c
          1 ab        | a=verified                          | a=draining     | 0 | copy a>b
          2 abc       | a=verified b=conflict               |                | 0 | copy a>c
          2 ab        | a=verified b=conflict               |                | 0 | stuck: the replica at b is another version
          2 abc !c    | a=verified                          | c=down         | 0 | stuck: c is required, but is out of reach
          2 abc !c    | a=verified b=verified c=verified    | c=draining     | 0 | stuck: c is required, but is draining
          3 abc       | a=verified                          | b=full c=paused| 0 | stuck: no site is left for 3 copies: b is full, c is paused
          2 ab        | a=verified                          | a=down         | 0 | stuck: its copy is at a, which is out of reach
          1 ab        | a=verified b=damaged                | b=paused       | 0 | stuck: the replica at b needs replacing
          2 ab        | a=damaged b=damaged                 |                | 0 | stuck: no verified copy is left
          2 ab        | a=missing b=missing                 |                | 0 | stuck: no copy is left
          """)
  void takesTheNextStep(String rules, String replicas, String sites, int failures, String step) {
    assertThat(
            Cases.show(
                Planner.plan(
                    Cases.file(replicas, failures),
                    Cases.policy(rules, sites),
                    new Sites(Cases.pairs(sites)))))
        .matches(Pattern.quote(step) + (step.startsWith("stuck") ? ".*" : ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # rules  | replicas                          | sites      | removal
          2 abc    | a=verified b=verified c=verified  |            | remove a>b
          2 abc !b | a=verified b=verified c=verified  |            | remove a>c
          2 abc    | a=verified b=verified c=verified  | a=draining | remove b>a
          2 abc    | a=verified b=verified             | b=draining |
          2 abc    | a=verified b=verified c=verified  | c=down     |
          2 abc    | a=verified b=verified c=unverified|            |
          1 abc    | a=verified b=verified c=conflict  |            |
                   | a=verified b=verified             |            | remove a>b
                   | a=damaged b=verified              |            |
                   | a=verified                        | a=draining |
          """)
  void removesOnlyWhatVerifiedCopiesMakeSurplus(
      String rules, String replicas, String sites, String removal) {
    assertThat(
            Surplus.next(Cases.file(replicas, 0), Cases.policy(rules, sites), site -> true)
                .map(Cases::show))
        .isEqualTo(Optional.ofNullable(removal));
  }

  @Test
  void noPlanReadsFromDoubtOrWritesOverWhatMayBeSomeonesWork() {
    Random random = new Random(8);
    List<String> states =
        List.of("verified", "unverified", "damaged", "conflict", "outdated", "missing");
    List<String> traits = List.of("up", "up", "up", "down", "paused", "draining", "full");
    for (int i = 0; i < 5000; i++) {
      StringJoiner replicas = new StringJoiner(" ");
      StringJoiner sites = new StringJoiner(" ");
      for (String site : List.of("a", "b", "c", "d")) {
        replicas.add(site + "=" + states.get(random.nextInt(states.size())));
        sites.add(site + "=" + traits.get(random.nextInt(traits.size())));
      }
      FileRecord file = Cases.file(replicas.toString(), random.nextInt(9));
      Policy policy =
          Cases.policy(
              (1 + random.nextInt(4)) + " abcd" + (random.nextBoolean() ? " !c" : ""),
              sites.toString());
      if (Planner.plan(file, policy, new Sites(Cases.pairs(sites.toString())))
              instanceof Step.Work work
          && work.kind() != JobKind.VERIFY) {
        assertThat(file.sites(Replica.State.VERIFIED)).contains(work.source());
        assertThat(work.targets())
            .allMatch(policy::mayWrite)
            .isSubsetOf(
                work.kind() == JobKind.COPY
                    ? file.sites(Replica.State.MISSING)
                    : file.sites(Replica.State.DAMAGED, Replica.State.OUTDATED));
      }
    }
  }
}
