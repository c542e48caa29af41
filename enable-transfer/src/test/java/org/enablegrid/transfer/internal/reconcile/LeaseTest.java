package org.enablegrid.transfer.internal.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.enablegrid.transfer.internal.catalog.Catalog;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.catalog.FileFacts;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.JobKind;
import org.enablegrid.transfer.internal.rules.JobRecord;
import org.enablegrid.transfer.internal.rules.ReplicaTransitions;
import org.enablegrid.transfer.internal.rules.Sighting;
import org.enablegrid.transfer.internal.rules.Stamp;
import org.enablegrid.transfer.internal.rules.Step;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.Job;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.Rule;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a worker that is late, or has been replaced, can still do to the catalogue. */
class LeaseTest {
  private static final FilePath PATH = FilePath.of("run/f");
  private static final Stamp STAMP = new Stamp(1, Instant.EPOCH);
  private static final Sighting RIGHT = Sighting.of(STAMP, "00");
  private static final Step.Work VERIFY = new Step.Work(JobKind.VERIFY, "", List.of("a"));

  @TempDir private Path directory;
  private Catalog catalog;
  private DataSetRecord set;

  private String url() {
    return "jdbc:sqlite:" + directory.resolve("catalog.db");
  }

  @BeforeEach
  void register() throws TransferException {
    catalog = Catalog.open(url());
    catalog.write(
        tables -> tables.dataSets().addRule(Rule.of(Location.parse("a:run"), 1, List.of())));
    set = catalog.read(tables -> tables.dataSets().overlapping(PATH)).get(0);
    catalog.write(tables -> tables.facts().register(set.id(), "a", Map.of(PATH, STAMP)));
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  private FileRecord file() throws TransferException {
    return catalog.read(tables -> tables.files().byPaths(List.of(PATH))).get(0);
  }

  private static Store.Query<Set<Long>> seeing(FileRecord file, Sighting sighting) {
    return tables ->
        tables
            .facts()
            .record(
                List.of(
                    new FileFacts.Change(
                        file, ReplicaTransitions.observe(file, "a", sighting, 1))));
  }

  private void execute(String statement) throws Exception {
    try (Connection connection = DriverManager.getConnection(url());
        Statement sql = connection.createStatement()) {
      sql.execute(statement);
    }
  }

  @Test
  void aLateSightingDoesNotUndoANewerOne() throws TransferException {
    FileRecord read = file();
    catalog.write(seeing(read, Sighting.of(STAMP, "00")));

    assertThat(catalog.write(seeing(read, Sighting.ABSENT))).containsExactly(read.id());
    assertThat(file().stateAt("a")).isEqualTo(Replica.State.VERIFIED);
    assertThat(catalog.write(tables -> tables.backlog().stillFree(List.of(read))).size()).isZero();
  }

  /** Verified at a and b, as a job would read it. */
  private FileRecord replicated() throws TransferException {
    catalog.write(seeing(file(), RIGHT));
    record(file(), "b", RIGHT);
    return file();
  }

  private static FileFacts.Change change(FileRecord file, String site, Sighting sighting) {
    return new FileFacts.Change(file, ReplicaTransitions.observe(file, site, sighting, 2));
  }

  private void record(FileRecord file, String site, Sighting sighting) throws TransferException {
    catalog.write(tables -> tables.facts().record(List.of(change(file, site, sighting))));
  }

  private void endJob(FileFacts.Change result) throws TransferException {
    catalog.change(tables -> tables.facts().merge(List.of(result)));
  }

  @Test
  void aJobsCopyAndAnAuditsFindingMeanwhileAreBothKept() throws TransferException {
    FileRecord read = replicated();
    record(read, "b", Sighting.of(STAMP, "ff"));

    endJob(change(read, "c", RIGHT));

    assertThat(file().sites(Replica.State.VERIFIED)).containsExactly("a", "c");
    assertThat(file().sites(Replica.State.DAMAGED)).containsExactly("b");
  }

  @Test
  void aJobsRemovalIsKeptAlthoughAnAuditHasJustVerifiedTheReplica() throws TransferException {
    FileRecord read = replicated();
    record(read, "a", RIGHT);
    assertThat(file().revision()).isGreaterThan(read.revision());

    endJob(new FileFacts.Change(read, read.with("a", null)));

    assertThat(file().replicas()).containsOnlyKeys("b");
  }

  @Test
  void aJobDoesNotUndoWhatAnAuditHasFoundOfTheSameReplica() throws TransferException {
    FileRecord read = replicated();
    record(read, "c", Sighting.of(STAMP, "ff"));

    endJob(change(read, "c", RIGHT));

    assertThat(file().stateAt("c")).isEqualTo(Replica.State.CONFLICT);
  }

  @Test
  void aFileWhoseReplicasAllSeemGoneKeepsItsChecksumAndTakesThemBack() throws TransferException {
    record(replicated(), "a", Sighting.ABSENT);
    record(file(), "b", Sighting.ABSENT);
    assertThat(file().sha256()).isEqualTo("00");

    record(file(), "b", Sighting.of(STAMP, "ff"));
    record(file(), "a", RIGHT);

    assertThat(file().stateAt("a")).isEqualTo(Replica.State.VERIFIED);
    assertThat(file().stateAt("b")).isEqualTo(Replica.State.CONFLICT);
  }

  @Test
  void aJobsResultForAnotherChecksumIsDropped() throws TransferException {
    FileRecord read = file();
    record(read, "a", RIGHT);
    FileRecord audited = file();

    endJob(change(read, "b", Sighting.of(STAMP, "ff")));

    assertThat(file()).isEqualTo(audited);
  }

  @Test
  void aWorkerWhoseJobWasTakenOverOrCancelledWritesNothing() throws Exception {
    FileRecord read = file();
    long id = catalog.write(tables -> tables.jobs().add(set, VERIFY, "verify", List.of(read)));
    JobRecord job = catalog.write(tables -> tables.jobs().start(id, "first")).orElseThrow();
    Lease first = new Lease(catalog, job, 1);
    first.change(tables -> {});
    execute("UPDATE scheduled_tasks SET version = 2");
    Lease second = new Lease(catalog, job, 2);

    assertThatThrownBy(() -> first.write(seeing(read, Sighting.ABSENT)))
        .hasMessageContaining("taken over");
    second.change(tables -> tables.jobs().end(id, Job.State.CANCELLED, null, 0));
    assertThatThrownBy(() -> second.write(seeing(read, Sighting.ABSENT)))
        .hasMessageContaining("cancelled");
    assertThat(file()).isEqualTo(read);
  }

  @Test
  void aNewerSchemaIsRefusedEvenByAProcessThatHasItOpen() throws Exception {
    FileRecord read = file();
    execute("UPDATE catalogue SET version = 7");

    assertThatThrownBy(() -> catalog.write(seeing(read, Sighting.ABSENT)))
        .hasMessageContaining("has version 7");
    assertThatThrownBy(() -> Catalog.open(url())).hasMessageContaining("use a newer egrid");
    assertThat(file()).isEqualTo(read);
  }
}
