package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplicateCommandTest {
  @TempDir private Path directory;

  @Test
  void aDryRunPrintsThePlanAndASiteThatIsDownIsNamedWithExitCodeThree() throws IOException {
    Files.writeString(directory.resolve("f"), "data");
    try (LocalSite site = LocalSite.start(directory)) {
      try (LocalSite other = LocalSite.start(Files.createDirectory(directory.resolve("other")))) {
        site.egrid("site", "add", "far", other.host(), "--token-file", other.token().toString())
            .succeeds();

        assertThat(site.egrid("replicate", "--dry-run", "f", "lab:in", "far:in").succeeds().out())
            .contains("-> lab:in  4 B", "-> far:in  4 B", "Predicted time");
        assertThat(site.root().resolve("in")).doesNotExist();
      }

      Run run = site.egrid("replicate", "--json", "f", "lab:in", "far:in");

      assertThat(run.exitCode()).isEqualTo(3);
      assertThat(run.json()).containsEntry("/failures/0/destination", "far:in");
      assertThat(site.root().resolve("in/f")).hasContent("data");
      assertThat(site.egrid("replicate", "-n", "far:f", "lab:in").fails(1, "reach far").out())
          .isEmpty();
      site.egrid("replicate", "-n", "--receipt", "r", "f", "lab:in").fails(2, "no receipt");
      site.egrid("replicate", "f", "lab:in", "here").fails(2, "not at a site");
    }
  }
}
