package org.enablegrid.transfer.internal.rules;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.Rule;
import org.enablegrid.transfer.replica.SiteMode;

/** Files and policies, written as a table's cells. */
final class Cases {
  static final Instant TIME = Instant.ofEpochSecond(1_700_000_001, 123_456_789);
  static final Stamp STAMP = new Stamp(100, TIME);

  private Cases() {}

  /** From words such as {@code a=verified b=damaged}. */
  static FileRecord file(String replicas, int failures) {
    TreeMap<String, ReplicaRecord> bySite = new TreeMap<>();
    pairs(replicas)
        .forEach(
            (site, word) -> {
              Replica.State state = Replica.State.valueOf(word.toUpperCase(Locale.ROOT));
              Stamp seen =
                  switch (state) {
                    case MISSING -> Stamp.NONE;
                    case CONFLICT, OUTDATED -> new Stamp(100, TIME.plusSeconds(60));
                    default -> STAMP;
                  };
              bySite.put(site, ReplicaRecord.of(state, seen));
            });
    return new FileRecord(
        1,
        1,
        0,
        FilePath.of("run/f"),
        STAMP,
        "right",
        bySite,
        new FileRecord.Standing(FileRecord.State.WAITING, failures, null));
  }

  /**
   * The origin is {@code a}.
   *
   * @param rules such as {@code 2 abc !c; 1 ad}: copies, sites, and after ! the required ones
   * @param sites such as {@code b=down c=paused d=draining}
   */
  static Policy policy(String rules, String sites) {
    List<Rule> parsed = new ArrayList<>();
    for (String rule : rules == null ? new String[0] : rules.split("; ")) {
      String[] words = rule.split(" !?");
      parsed.add(
          Rule.of(Location.parse("a:run"), Integer.parseInt(words[0]), List.of(words[1].split("")))
              .withRequired(words.length > 2 ? List.of(words[2].split("")) : List.of()));
    }
    Map<String, SiteMode> modes = new HashMap<>();
    Set<String> unreached = new HashSet<>();
    pairs(sites)
        .forEach(
            (site, word) -> {
              switch (word) {
                case "down" -> unreached.add(site);
                case "paused" -> modes.put(site, SiteMode.PAUSED);
                case "draining" -> modes.put(site, SiteMode.DRAINING);
                default -> {}
              }
            });
    return new Policy("a", parsed, modes, unreached);
  }

  static Map<String, String> pairs(String words) {
    Map<String, String> pairs = new TreeMap<>();
    for (String word : words == null ? new String[0] : words.split(" +")) {
      pairs.put(word.split("=")[0], word.split("=")[1]);
    }
    return pairs;
  }

  static String show(Step step) {
    if (step instanceof Step.Work work) {
      return work.kind().name().toLowerCase(Locale.ROOT)
          + " "
          + work.source()
          + ">"
          + String.join("", work.targets());
    }
    return step instanceof Step.Stuck stuck ? "stuck: " + stuck.reason() : "met";
  }
}
