package org.enablegrid.transfer.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import org.enablegrid.transfer.replica.Replica;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicaTransitionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # was      | bytes | time in ns, from the file's | checksum | becomes
          verified   | 100 | 0           |            | VERIFIED
          verified   | 100 | 0           | right      | VERIFIED
          verified   | 100 | 0           | wrong      | DAMAGED
          verified   | 100 | 0           | unreadable | DAMAGED
          verified   | 99  | 0           |            | DAMAGED
          verified   | 100 | 1001        |            | CONFLICT
          verified   | 100 | 1001        | right      | CONFLICT
          verified   | -1  | 0           |            | CONFLICT
          verified   |     |             |            | MISSING
          damaged    | 100 | 0           |            | DAMAGED
          damaged    | 100 | 0           | right      | VERIFIED
          damaged    | 100 | 5000000000  | wrong      | CONFLICT
          unverified | 100 | 0           | right      | VERIFIED
          unverified | 100 | 0           | wrong      | CONFLICT
          unverified | 100 | 0           | unreadable | UNVERIFIED
          missing    | 100 | 0           |            | UNVERIFIED
          missing    | 99  | 0           |            | CONFLICT
          missing    | 100 | -123456789  |            | UNVERIFIED
          missing    | 100 | -1123456789 |            | UNVERIFIED
          missing    | 100 | 1876543211  |            | CONFLICT
          conflict   | 100 | 60000000000 | right      | CONFLICT
          conflict   | 100 | 0           | right      | VERIFIED
          outdated   | 100 | 60000000000 | wrong      | OUTDATED
          outdated   | 100 | 60000000000 | right      | VERIFIED
          outdated   | 100 | 70000000000 |            | CONFLICT
          """)
  void tellsDamageFromConflict(
      String was, Long bytes, Long nanos, String checksum, Replica.State becomes) {
    boolean unreadable = "unreadable".equals(checksum);
    Sighting sighting =
        bytes == null
            ? Sighting.ABSENT
            : new Sighting(
                new Stamp(bytes, Cases.TIME.plusNanos(nanos)),
                unreadable ? null : checksum,
                unreadable);

    FileRecord after =
        ReplicaTransitions.observe(Cases.file("a=verified b=" + was, 0), "b", sighting, 1);

    assertThat(after.stateAt("b")).isEqualTo(becomes);
    assertThat(after.sha256()).isEqualTo("right");
    assertThat(after.stamp()).isEqualTo(Cases.STAMP);
  }

  @Test
  void aFileThatWasNeverReadMayStillGrowWhileItIsTheOnlyOne() {
    Stamp grown = new Stamp(200, Cases.TIME.plusSeconds(1));
    FileRecord alone = Cases.file("a=unverified", 0).withVersion(Cases.STAMP, null);
    FileRecord twice = Cases.file("a=unverified b=unverified", 0).withVersion(Cases.STAMP, null);

    FileRecord after = ReplicaTransitions.observe(alone, "a", Sighting.of(grown, "of either"), 1);

    assertThat(after.stamp()).isEqualTo(grown);
    assertThat(after.sha256()).isNull();
    assertThat(ReplicaTransitions.observe(twice, "a", Sighting.of(grown, null), 1).stateAt("a"))
        .isEqualTo(Replica.State.CONFLICT);
  }

  @Test
  void pickingOutdatesOnlyWhatDiffers() {
    FileRecord file = Cases.file("a=verified b=conflict c=verified d=missing", 0);

    assertThat(
            ReplicaTransitions.pick(file, "a", Cases.STAMP, "right", 1)
                .sites(Replica.State.OUTDATED))
        .containsExactly("b");
    assertThat(
            ReplicaTransitions.pick(file, "b", Cases.STAMP, "new", 1).sites(Replica.State.OUTDATED))
        .containsExactly("a", "c");
  }
}
