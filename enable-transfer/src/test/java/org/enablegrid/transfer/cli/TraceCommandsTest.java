package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceCommandsTest {
  @TempDir Path directory;
  private LocalSite site;

  @BeforeEach
  void traceACopy() throws IOException {
    site = LocalSite.start(directory);
    Trees.write(site.root().resolve("run/a"), 100_000);
    Trees.write(site.root().resolve("run/b"), 5);
    site.egrid("cp", "-r", "--trace", "t.jsonl", "lab:run", "copy").succeeds();
  }

  @AfterEach
  void stop() {
    site.close();
  }

  @Test
  void aTraceIsSummarisedExportedDrawnAndReplayed() throws IOException {
    assertThat(site.egrid("trace", "t.jsonl").succeeds().out())
        .contains("lab:run to ", "100 kB", "sent to received", "lab was ");
    assertThat(site.egrid("trace", "t.jsonl", "--json").json())
        .containsEntry("/bytes", "100005")
        .containsEntry("/clocks/0/host", "lab");
    assertThat(site.egrid("trace", "export", "t.jsonl").succeeds().out().lines())
        .hasSize(Files.readAllLines(directory.resolve("t.jsonl")).size() - 1)
        .allMatch(line -> line.startsWith("DATE="));
    site.egrid("report", "t.jsonl").succeeds();
    assertThat(directory.resolve("t.jsonl.html")).content(UTF_8).contains("<title>lab:run to ");
    assertThat(site.egrid("trace", "replay", "t.jsonl", "lab:", "--speed", "max", "--json").json())
        .containsEntry("/requests", "2")
        .containsEntry("/bytes", "100005");
    assertThat(site.egrid("trace", "replay", "t.jsonl", "copy").succeeds().out())
        .startsWith("Replayed 2 requests, 100 kB");
  }

  @Test
  void aTraceNamesTheFilesThatFailed() throws IOException {
    Trees.write(directory.resolve("blocked/run/b/in-the-way"), 1);
    site.egrid("cp", "-r", "--trace", "f.jsonl", "lab:run", "blocked").fails(3, "run/b");

    assertThat(site.egrid("trace", "f.jsonl").succeeds().err())
        .contains("files that failed: 1", "lab:run/b to ", "blocked/run/b failed: ")
        .doesNotContain("run/a");
  }

  @Test
  void nothingOfValueIsOverwritten() throws IOException {
    String trace = Files.readString(directory.resolve("t.jsonl"));
    Path notes = Files.writeString(directory.resolve("notes"), "mine");

    site.egrid("cp", "--trace", "notes", "lab:run/a", "x").fails(2, "notes exists and is no trace");
    site.egrid("cp", "--trace", "t.jsonl", "t.jsonl", "lab:").fails(2, "would overwrite");
    site.egrid("cp", "--trace", "absent/t", "lab:run/a", "x").fails(2, "cannot write the trace");
    site.egrid("trace", "replay", "t.jsonl", "lab:", "--trace", "t.jsonl")
        .fails(2, "would overwrite");
    site.egrid("report", "t.jsonl", "-o", "./t.jsonl").fails(2, "would overwrite");
    site.egrid("trace", "export", "copy/run/a", "-o", "notes").fails(1, "is not a trace");

    assertThat(notes).hasContent("mine");
    assertThat(directory.resolve("t.jsonl")).content(UTF_8).isEqualTo(trace);
    assertThat(directory.resolve("x")).doesNotExist();
  }

  @Test
  void aSyncNeitherSendsNorDeletesItsOwnTrace() {
    site.egrid("sync", "--delete", "--trace", "copy/run/down", "lab:run", "copy/run").succeeds();
    site.egrid("sync", "--trace", "copy/run/up", "copy/run", "lab:again").succeeds();

    assertThat(site.root().resolve("again/down")).isNotEmptyFile();
    assertThat(site.root().resolve("again/up")).doesNotExist();
  }

  @Test
  void badOptionsAreNamed() {
    site.egrid("trace", "replay", "t.jsonl", "lab:", "--speed", "0").fails(2, "--speed", "'0'");
    site.egrid("trace", "export", "t.jsonl", "--format", "xml").fails(2, "ulm, bp, dpss");
    site.egrid("trace", "absent").fails(1, "no such file");
    site.egrid("watch", "--port", "70000").fails(2, "--port", "65535");
  }
}
