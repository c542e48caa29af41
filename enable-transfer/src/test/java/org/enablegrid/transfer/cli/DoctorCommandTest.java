package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorCommandTest {
  @TempDir Path directory;

  @Test
  void runsGiveASpreadAndLeaveNothingBehind() throws IOException {
    try (LocalSite site = LocalSite.start(directory)) {
      Path local = Files.createDirectory(directory.resolve("local"));

      Map<String, String> json =
          site.egrid("doctor", "lab", "--json", "--runs=2", "--time=200ms", "--local=local")
              .succeeds()
              .json();

      for (String way : List.of("/receive", "/send")) {
        for (String trial : List.of("", "/advised", "/through_disks")) {
          assertThat(json)
              .containsKeys(way + trial + "/deviation_mbps", way + trial + "/high_mbps");
        }
      }
      assertThat(json).containsEntry("/runs", "2").doesNotContainKey("/untested/0");
      assertThat(site.egrid("paths", "--json").succeeds().json()).isEmpty();
      site.close();
      assertThat(local).isEmptyDirectory();
      assertThat(site.root()).isEmptyDirectory();
    }
  }

  @Test
  void mistakesAreRefusedBeforeAnyTrial() throws IOException {
    try (LocalSite site = LocalSite.start(directory)) {
      site.egrid("doctor", "lab:nowhere").fails(1, "lab:nowhere does not exist");
      site.egrid("doctor", "lab", "--local", "nowhere").fails(1, "nowhere does not exist");
      site.egrid("doctor", "lob").fails(2, "no site is named 'lob'");
      site.egrid("doctor", "lab", "--runs", "0").fails(2, "--runs", "1 to 100");
      site.egrid("doctor", "lab", "--time", "1h").fails(2, "--time", "0.2 to 30 s");
      site.egrid("doctor", "lab", "--rtt", "80ms").fails(2, "--rtt", "in place of a site");
      site.egrid("doctor", "--runs", "2").fails(2, "--runs needs a site");
      site.egrid("doctor", "--rtt", "80").fails(2, "as in 80ms");
      site.egrid("doctor", "--rate", "0").fails(2, "above 0");
    }
  }
}
