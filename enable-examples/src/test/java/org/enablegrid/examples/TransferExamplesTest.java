package org.enablegrid.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class TransferExamplesTest {
  private final List<LoopbackSite> sites = new ArrayList<>();
  @TempDir Path directory;

  @AfterEach
  void stop() throws IOException {
    for (LoopbackSite site : sites) {
      site.close();
    }
  }

  private LoopbackSite newSite() throws IOException {
    LoopbackSite site = LoopbackSite.start(directory.resolve("site" + sites.size()));
    sites.add(site);
    return site;
  }

  @Test
  void downloadsATreeWithProgress() throws Throwable {
    LoopbackSite site = newSite();
    Files.writeString(
        Files.createDirectory(site.root().resolve("run42")).resolve("events"), "data");
    String[] args = {site.host(), site.tokenFile(), "run42", directory + "/out"};

    assertThat(printedBy(() -> EmbeddedTransfer.main(args)))
        .contains("4 of 4 bytes", "1 files copied");
    assertThat(directory.resolve("out/run42/events")).hasContent("data");
  }

  @Test
  void replicatesToFiveSites() throws Throwable {
    byte[] data = new byte[2 << 20];
    new Random(1).nextBytes(data);
    List<String> args = new ArrayList<>(List.of("events"));
    for (int i = 0; i < 6; i++) {
      LoopbackSite site = newSite();
      args.addAll(List.of(site.host(), site.tokenFile()));
    }
    Files.write(sites.get(0).root().resolve("events"), data);

    assertThat(printedBy(() -> Replication.main(args.toArray(String[]::new))))
        .filteredOn(line -> line.contains(" feeds "))
        .hasSize(5);
    assertThat(sites)
        .allSatisfy(site -> assertThat(site.root().resolve("events")).hasBinaryContent(data));
  }

  @Test
  void showsAWholeBlockAndTheShortLastOne() throws Throwable {
    LoopbackSite site = newSite();
    Files.writeString(site.root().resolve("events"), "a".repeat(512) + "b".repeat(512) + "cd");
    String[] args = {site.host(), site.tokenFile(), "events", "2", "1"};

    assertThat(printedBy(() -> BlockViewer.main(args)))
        .hasSize(33)
        .contains("000000000200 " + " 62".repeat(16), "000000000400  63 64");
    args[3] = "3";
    assertThatThrownBy(() -> BlockViewer.main(args)).hasMessage("no block 3: the file has 3");
  }

  @Test
  void readsScatteredRanges() throws Throwable {
    LoopbackSite site = newSite();
    Files.write(site.root().resolve("zeros"), new byte[1 << 20]);
    CRC32 crc = new CRC32();
    crc.update(new byte[64 << 10]);
    String[] args = {site.host(), site.tokenFile(), "zeros"};
    InputStream in = System.in;
    System.setIn(new ByteArrayInputStream("500000 7\n".getBytes(UTF_8)));
    try {
      assertThat(printedBy(() -> ScatteredReads.main(args)))
          .last()
          .asString()
          .endsWith(" " + 2 * crc.getValue());
    } finally {
      System.setIn(in);
    }
  }

  @Test
  void anArchiveKeepsWhatItHas() throws IOException {
    LoopbackSite archive = LoopbackSite.start(directory, WriteOnceStorage::new);
    sites.add(archive);
    Site site =
        Site.of("archive", archive.host(), Files.readString(Path.of(archive.tokenFile())).strip());
    Path file = Files.writeString(directory.resolve("events"), "first");
    TransferRequest upload =
        TransferRequest.copy(Location.of(file), Location.parse("archive:events"));

    try (TransferClient client = TransferClient.builder().site(site).build()) {
      client.start(upload).result().join().orThrow();
      Files.writeString(file, "the second");
      assertThatThrownBy(() -> client.start(upload).result().join().orThrow())
          .hasMessageContaining("archived already");
      assertThatThrownBy(() -> client.delete(upload.destination(), false))
          .hasMessageContaining("nothing leaves");
    }
    assertThat(archive.root().toFile().list()).containsExactly("events");
    assertThat(archive.root().resolve("events")).hasContent("first");
  }

  private static List<String> printedBy(Executable program) throws Throwable {
    PrintStream out = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      program.execute();
    } finally {
      System.setOut(out);
    }
    return printed.toString(UTF_8).lines().toList();
  }
}
