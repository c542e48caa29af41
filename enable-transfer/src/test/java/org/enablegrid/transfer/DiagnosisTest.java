package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.enablegrid.transfer.testing.TestSite.there;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.model.Diagnosis;
import org.enablegrid.transfer.model.DiagnosisRequest;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.ServerGuards;
import org.enablegrid.transfer.storage.StagedFile;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a diagnosis may touch. Loopback says nothing of limits: those are in the testbed. */
class DiagnosisTest {
  @TempDir Path directory;

  private static DiagnosisRequest brief(String path) {
    return DiagnosisRequest.of(there(path)).withTrialTime(Duration.ofMillis(200));
  }

  private TestSite staging(Consumer<FilePath> staged) throws IOException {
    return TestSite.wrapping(
        directory,
        disk ->
            new ForwardingStorage(disk) {
              @Override
              public StagedFile stage(FilePath path) throws IOException {
                StagedFile file = super.stage(path);
                staged.accept(path);
                return file;
              }
            });
  }

  @Test
  void aTokenThatOnlyReadsWritesNothing() throws Exception {
    List<FilePath> staged = new CopyOnWriteArrayList<>();
    try (TestSite site = staging(staged::add)) {
      Trees.write(site.root.resolve("f"), 2_000_000);
      List<Grant.Scope> reading = List.of(new Grant.Scope("", Set.of(Grant.Verb.READ)));
      TransferClient client =
          site.client(site.port(), site.mint(new Grant("id", "ada", reading, null, false)));

      Diagnosis diagnosis = client.diagnose(brief("f"));

      assertThat(staged).isEmpty();
      assertThat(diagnosis.untested())
          .anyMatch(what -> what.contains("site's host: the token of ada may not create"))
          .anyMatch(what -> what.contains("this host: no directory was named"));
      assertThat(diagnosis.verdict(Direction.RECEIVE).throughDisks()).isPresent();
      assertThat(diagnosis.verdict(Direction.SEND).throughDisks()).isEmpty();
    }
  }

  /** At a byte a second, each block books a quarter of an hour or more. */
  @Test
  void noiseWaitsForTheServersTotalRateInBothDirections() throws Exception {
    ServerGuards trickle = ServerGuards.NONE.withMaxBytesPerSecond(1);
    try (TestSite site = new TestSite(directory, builder -> builder.guards(trickle))) {
      Diagnosis diagnosis = site.client().diagnose(brief(""));

      assertThat(diagnosis.verdict(Direction.RECEIVE).untuned().rate().medianBitsPerSecond())
          .isLessThan(1_000_000);
      assertThat(diagnosis.verdict(Direction.SEND).throughDisks()).isEmpty();
    }
  }

  @Test
  void closingTheClientEndsItAndLeavesNoFile() throws Exception {
    CompletableFuture<FilePath> begun = new CompletableFuture<>();
    try (TestSite site = staging(begun::complete)) {
      TransferClient client = site.client();
      CompletableFuture<Void> closed = begun.thenRunAsync(client::close);
      DiagnosisRequest request =
          brief("").withTrialTime(Duration.ofSeconds(30)).withLocal(site.local);

      assertThatThrownBy(() -> client.diagnose(request)).hasMessage("the client was closed");

      closed.join();
      site.stop();
      assertThat(site.local).isEmptyDirectory();
      assertThat(site.root).isDirectoryNotContaining("glob:**egrid-doctor*");
    }
  }
}
