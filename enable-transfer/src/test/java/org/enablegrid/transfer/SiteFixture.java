package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.storage.Storage;
import org.enablegrid.transfer.testing.Recorder;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A site and a client, for tests that look at each file's outcome. */
abstract class SiteFixture {
  @TempDir Path directory;
  TestSite site;
  TransferClient client;
  Recorder heard;
  Path from;
  Path to;

  void start(Way way) throws IOException {
    start(way, new TestSite(directory));
  }

  void start(Way way, UnaryOperator<Storage> wrapper) throws IOException {
    start(way, TestSite.wrapping(directory, wrapper));
  }

  private void start(Way way, TestSite started) throws IOException {
    site = started;
    client = site.client();
    from = way.from(site);
    to = way.to(site);
  }

  @AfterEach
  void stop() throws Exception {
    if (site != null) {
      site.close();
    }
  }

  TransferResult run(TransferRequest request) {
    heard = new Recorder();
    return client.start(request, heard).result().join();
  }

  Map<String, FileResult.Outcome> outcomes(TransferRequest request) {
    assertThat(run(request).error()).isEmpty();
    heard.assertProgressOnlyRoseToItsTotal();
    return heard.outcomes();
  }

  FileResult resultOf(String path) {
    return heard.files.stream()
        .filter(file -> file.path().equals(FilePath.of(path)))
        .findFirst()
        .orElseThrow();
  }

  TransferException failureOf(String path) {
    return resultOf(path).failure().orElseThrow();
  }

  static List<FilePath> paths(String... paths) {
    return Stream.of(paths).map(FilePath::of).toList();
  }
}
