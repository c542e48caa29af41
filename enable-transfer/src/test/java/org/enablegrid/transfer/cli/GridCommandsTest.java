package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Locale;
import org.enablegrid.transfer.testing.TestGrid;
import org.enablegrid.transfer.testing.TestSite;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Rules, from the command line, on four sites. Each test has a catalogue and a path of its own. */
class GridCommandsTest {
  @TempDir private static Path directory;
  private static TestGrid grid;

  private String run;
  private String catalog;

  @BeforeAll
  static void serve() throws IOException {
    grid = new TestGrid(directory, "a", "b", "c", "d");
    for (String site : List.of("a", "b", "c", "d")) {
      addSite(site, site);
    }
    addSite("twin", "a");
  }

  private static void addSite(String name, String server) {
    TestSite site = grid.site(server);
    Run.of(
            directory.resolve("home"),
            "site",
            "add",
            name,
            "127.0.0.1:" + site.port(),
            "--token-file",
            site.state.resolve("token").toString())
        .succeeds();
  }

  @AfterAll
  static void stop() throws Exception {
    grid.close();
  }

  @BeforeEach
  void name(TestInfo test) {
    run = "sets/" + Integer.toHexString(test.getDisplayName().hashCode());
    catalog = "jdbc:sqlite:" + directory.resolve(run.replace('/', '-') + ".db");
  }

  /** In the line, @ is the test's data set. */
  private Run egrid(String line) {
    return Run.of(
        directory.resolve("home"), (line.replace("@", run) + " --catalog " + catalog).split(" "));
  }

  private Path at(String site, String name) {
    return grid.site(site).root.resolve(run).resolve(name);
  }

  private Path write(String site, String name, String text) throws IOException {
    Files.createDirectories(at(site, name).getParent());
    return Files.writeString(at(site, name), text);
  }

  private void rot(String site, String name) throws IOException {
    FileTime time = Files.getLastModifiedTime(at(site, name));
    Files.setLastModifiedTime(
        write(site, name, Files.readString(at(site, name)).toUpperCase(Locale.ROOT)), time);
  }

  private String exits(int code, String line) {
    Run ended = egrid(line);
    assertThat(ended.exitCode()).as(ended.out() + ended.err()).isEqualTo(code);
    return ended.out().replace(run, "@");
  }

  private void replicate(String rule) {
    exits(0, "rule add a:@ " + rule);
    assertThat(exits(0, "reconcile --once")).contains(", met");
  }

  @Test
  void lossAndDamageAreFoundAndRepairedAndNewFilesFollow() throws IOException {
    String odd = "deep/a b%20#?'\n-";
    write("a", "one", "first");
    write("a", odd, "");
    write("a", "two", "second");
    write("b", "stray", "mine");
    replicate("--copies 3 --sites a,b,c");
    Files.delete(at("a", "one"));
    rot("c", "two");

    assertThat(exits(3, "audit"))
        .contains("missing a:@/one", "damaged c:@/two", "unknown b:@/stray", "7 replicas verified");
    write("a", "deep/three", "third");
    exits(0, "reconcile --once");

    for (String site : List.of("a", "b", "c")) {
      assertThat(at(site, "one")).hasContent("first");
      assertThat(at(site, "two")).hasContent("second");
      assertThat(at(site, "deep/three")).hasContent("third");
      assertThat(at(site, odd)).isEmptyFile();
    }
    assertThat(at("b", "stray")).hasContent("mine");
    Files.delete(at("b", "stray"));
    assertThat(exits(0, "audit")).isEqualTo("12 replicas verified\n");
    assertThat(exits(0, "audit --older-than 1h")).isEqualTo("0 replicas verified\n");
    assertThat(
            Files.readString(
                Path.of(catalog.substring("jdbc:sqlite:".length())), StandardCharsets.ISO_8859_1))
        .doesNotContain(grid.site("a").token().strip());
  }

  @Test
  void aConflictStaysUntilAVersionIsPicked() throws IOException {
    write("a", "edited", "old");
    FileTime time = Files.getLastModifiedTime(write("a", "alike", "this"));
    Files.setLastModifiedTime(write("b", "alike", "that"), time);
    exits(0, "rule add a:@ --copies 2 --sites b");
    assertThat(exits(3, "reconcile --once"))
        .contains("stuck grid:@/alike: the replica at b is another version");
    write("b", "edited", "newer");

    assertThat(exits(3, "reconcile --once")).contains("2 stuck");
    assertThat(exits(3, "audit")).contains("conflict b:@/edited", "conflict b:@/alike");
    assertThat(at("b", "alike")).hasContent("that");
    assertThat(at("a", "edited")).hasContent("old");

    assertThat(exits(0, "resolve b:@/edited")).contains("1 conflict resolved");
    exits(0, "resolve a:@");
    write("b", "alike", "since");
    exits(3, "reconcile --once");
    assertThat(at("a", "edited")).hasContent("newer");
    assertThat(at("b", "alike")).as("changed after the pick").hasContent("since");
  }

  @Test
  void damageCannotBePickedOverAGoodCopyAndAPickCanBeTakenBack() throws IOException {
    write("a", "f", "data");
    replicate("--copies 3 --sites b,c");
    rot("b", "f");
    write("c", "f", "edited");
    exits(3, "audit");

    assertThat(egrid("resolve b:@").out()).contains("it is damaged");
    exits(0, "resolve c:@");
    assertThat(exits(0, "resolve a:@/f")).contains("1 conflict resolved");
    exits(0, "reconcile --once");

    assertThat(List.of("a", "b", "c"))
        .allSatisfy(site -> assertThat(at(site, "f")).hasContent("data"));
    egrid("resolve a:@/typo").fails(1, "the catalogue has nothing at");
    egrid("audit grid:@/typo").fails(1, "the catalogue has nothing at");
    egrid("catalog forget grid:").fails(2, "every checksum");
  }

  @Test
  void aRottedCopyDoesNotGiveAFileItsChecksumWhileTheOriginIsAway() throws IOException {
    FileTime time = Files.getLastModifiedTime(write("a", "f", "data"));
    Files.setLastModifiedTime(write("b", "f", "DATA"), time);
    exits(0, "rule add a:@ --copies 3 --sites b,c");
    egrid("reconcile --scan-only");
    exits(0, "site pause a");

    assertThat(exits(3, "reconcile --once")).contains("origin is yet to be read");
    assertThat(at("c", "f")).doesNotExist();

    exits(0, "site resume a");
    assertThat(exits(3, "reconcile --once")).contains("the replica at b is another version");
    assertThat(at("c", "f")).hasContent("data");
  }

  @Test
  void aSourceThatHasRottedUnseenIsNotCopied() throws IOException {
    write("a", "f", "data");
    replicate("--copies 1");
    rot("a", "f");
    exits(0, "rule add a:@ --copies 2 --sites b");

    assertThat(exits(3, "reconcile --once")).contains("has the checksum");
    assertThat(exits(3, "reconcile --once")).contains("no verified copy is left");
    assertThat(at("b", "f")).doesNotExist();
    assertThat(exits(0, "catalog forget grid:@/f")).contains("Forgot 1 file");
    assertThat(exits(0, "rule list")).contains("0 files, 0 B");
  }

  @Test
  void aSiteOutOfReachIsUnknownAndADrainedOneIsReplacedAndPrunedOnlyWhenAsked() throws IOException {
    write("a", "f", "data");
    replicate("--copies 2 --sites b");
    exits(0, "rule add a:@ --copies 2 --sites b,c");
    exits(0, "rule remove 1");
    grid.site("b").stop();
    try {
      assertThat(exits(3, "reconcile --once")).contains("at b: cannot reach");
      assertThat(exits(3, "audit")).contains("unreachable b:@").doesNotContain("missing");
      assertThat(at("c", "f")).doesNotExist();
    } finally {
      grid.site("b").start();
    }
    exits(0, "site drain b");
    assertThat(exits(0, "prune b:")).contains("0 replicas removed");
    exits(0, "reconcile --once");
    assertThat(exits(0, "prune -n grid:@")).contains("surplus b:@/f");
    assertThat(at("b", "f")).exists();

    assertThat(exits(0, "prune b:")).contains("removed b:@/f");
    assertThat(at("b", "f")).doesNotExist();
    assertThat(at("c", "f")).hasContent("data");
    assertThat(exits(0, "rule list")).contains(", met", "b is draining");
  }

  @Test
  void aSiteWhoseFileIsDamagedIsOutOfReachAndStopsNothingElse() throws IOException {
    write("a", "f", "data");
    replicate("--copies 2 --sites b");
    exits(0, "cp --detach a:@/f b:@/later");
    exits(0, "rule add a:@ --copies 2 --require c");
    Path file = directory.resolve("home/sites/b.site");
    byte[] sound = Files.readAllBytes(file);
    Files.writeString(file, "rubbish");
    try {
      assertThat(egrid("rule list").succeeds().err())
          .contains("site b counts as out of reach", "b.site is damaged", "egrid site add b");
      assertThat(exits(3, "reconcile --once")).contains("at b: this host has no usable site");
      assertThat(at("c", "f")).hasContent("data");
      assertThat(exits(0, "jobs")).contains("queued  copy a:@/f to b:@/later");
      assertThat(exits(3, "audit")).contains("unreachable b:@").doesNotContain("missing");
      assertThat(exits(0, "where grid:@/f")).contains("b:@/f  unknown");
      exits(0, "site pause b");
      egrid("audit b:@").fails(1, "b.site is damaged");
      exits(2, "rule add a:@ --copies 2 --sites b");
    } finally {
      Files.write(file, sound);
    }
  }

  @Test
  void aVolumeThatIsAwayCostsNoCopyAndIsTakenBack() throws IOException {
    write("a", "f", "data");
    replicate("--copies 2 --sites b");
    exits(0, "rule remove 1");
    exits(0, "rule add a:@ --copies 1");
    assertThat(exits(0, "prune -n b:@")).contains("surplus b:@/f");
    Path volume = at("a", "");
    Path away = Files.move(volume, directory.resolve("unmounted"));
    Files.createDirectory(volume);

    assertThat(exits(0, "prune grid:@")).contains("0 replicas removed");
    assertThat(at("b", "f")).as("the last copy within reach").hasContent("data");
    exits(0, "reconcile --once");
    assertThat(at("a", "f")).as("filled again").hasContent("data");

    Files.move(volume, directory.resolve("hidden"));
    Files.move(away, volume);
    assertThat(exits(0, "audit")).isEqualTo("2 replicas verified\n");
  }

  @Test
  void pruningKeepsTheLastGoodCopyWhateverTheCatalogueBelieves() throws IOException {
    write("a", "f", "data");
    replicate("--copies 3 --sites b,twin");
    exits(0, "rule remove 1");

    assertThat(exits(1, "prune twin:@")).contains("failed twin:@/f");
    assertThat(at("a", "f")).as("twin is a by another name").hasContent("data");
    rot("a", "f");
    assertThat(exits(1, "prune b:@")).contains("failed b:@/f");
    assertThat(at("b", "f")).hasContent("data");
  }

  @Test
  void aCopyFromTheGridGoesRoundBadReplicas() throws IOException {
    write("a", "sub/one", "first");
    write("a", "two", "second");
    replicate("--copies 2 --sites b");
    rot("a", "two");
    Files.delete(at("b", "sub/one"));
    Path here = directory.resolve(run);

    assertThat(egrid("cp -r --json grid:@/. @").succeeds().json())
        .containsEntry("/files_copied", "2")
        .containsEntry("/files_failed", "0")
        .containsEntry("/bytes_found", "11")
        .containsKey("/bypassed/0/location");
    assertThat(here.resolve("sub/one")).hasContent("first");
    assertThat(here.resolve("two")).hasContent("second");
    exits(0, "cp grid:@/two d:@/renamed");
    assertThat(at("d", "renamed")).hasContent("second");
    egrid("cp grid:@ @").fails(1, "copy it with -r");
    egrid("cp grid:@/three @").fails(1, "the catalogue has nothing at");
    exits(3, "audit");
    exits(0, "site pause a");
    assertThat(exits(0, "where grid:@/two").lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("b:@/two  verified"),
            line -> assertThat(line).isEqualTo("a:@/two  unknown"));
  }

  @Test
  void detachedCopiesWaitForAWorkerAndSurviveAMoveOfTheCatalogue() throws IOException {
    write("a", "f", "data");
    exits(0, "rule add a:@/f --copies 2 --require d");
    assertThat(exits(0, "replicate --detach a:@/f b:@ c:@")).contains("Queued job 1");
    exits(0, "cp --detach a:@/f b:@/cancelled");
    exits(0, "cp --detach a:@/absent b:@/");
    exits(0, "jobs cancel 2");
    assertThat(exits(0, "jobs")).contains("1  queued  replicate a:@/f to b:@ c:@", "2  cancelled");
    exits(0, "catalog move " + catalog + "2");
    egrid("jobs").fails(1, "has moved to " + catalog + "2");
    catalog += "2";

    exits(0, "reconcile --once");

    assertThat(exits(0, "jobs follow 1")).contains("done", "2 files");
    assertThat(exits(1, "jobs follow 3")).contains("failed", "does not exist");
    assertThat(List.of("b", "c", "d"))
        .allSatisfy(site -> assertThat(at(site, "f")).hasContent("data"));
    assertThat(at("b", "cancelled")).doesNotExist();
  }

  @Test
  void aRuleExpiresAndLeavesYoungFilesAlone() throws IOException {
    write("a", "young", "data");
    replicate("--copies 2 --sites b --min-age 1h");
    assertThat(at("b", "young")).doesNotExist();
    exits(0, "rule add a:@ --copies 1 --expires 2s");

    await().until(() -> !exits(0, "rule list").contains("rule 2"));
  }

  @Test
  void whatCannotWorkIsRefusedWithItsRemedy() throws IOException {
    write("a", "sub/f", "data");
    assertThat(exits(0, "rule add a:@ --copies 1")).isEqualTo(exits(0, "rule add a:@/ --copies 1"));
    egrid("rule add a:@ --copies 3 --sites b").fails(2, "3 copies do not fit on a, b");
    egrid("rule add a:@ --copies 2 --sites bb").fails(2, "no site is named 'bb'");
    egrid("rule add a:@/sub --copies 1").fails(1, "do not nest");
    egrid("rule add a:typo --copies 1").fails(1, "does not exist");
    egrid("rule add here --copies 1").fails(2, "SITE:path");
    egrid("rule remove 9").fails(2, "no rule 9");
    egrid("jobs cancel x").fails(2, "not the number");
    egrid("cp --detach here a:").fails(2, "both ends as SITE:path");
    egrid("cp a:@ grid:x").fails(2, "needs a site");
    egrid("resolve grid:@").fails(2, "name the site");
    catalog = "jdbc:postgresql://127.0.0.1:1?password=secret";
    egrid("rule list").fails(2, "name one database");
    catalog = "postgres://db/grid";
    egrid("rule list").fails(2, "jdbc:postgresql://HOST");
    catalog =
        "jdbc:sqlite:" + write("a", "notes", "These are not the tables that a catalogue has.");
    egrid("rule list").fails(1, "not a database");
  }
}
