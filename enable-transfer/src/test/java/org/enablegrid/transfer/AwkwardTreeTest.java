package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.testing.Recorder;
import org.enablegrid.transfer.testing.TestGrid;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names and kinds of files that trip tools up, on the routes that {@link CopyTest} leaves out. */
class AwkwardTreeTest {
  private static final List<String> NAMES =
      List.of(
          "a b", "%20", "#?+&", "it's \"so\"", "two\nlines", "-rf", "run:7.dat", "n".repeat(255));

  private TestGrid grid;
  private Path tree;

  @BeforeEach
  void startSites(@TempDir Path directory) throws IOException {
    grid = new TestGrid(directory, "a", "b", "site");
    tree = grid.path("a:tree");
    for (String name : NAMES) {
      Trees.write(tree.resolve(name).resolve(name), 10);
    }
    Trees.write(tree.resolve("n".repeat(254) + "L"), 1_100_000);
    Trees.write(tree.resolve("empty file"), 0);
    Trees.make(tree, "a/x", "b/x", "empty/directory/");
  }

  @AfterEach
  void stopSites() throws Exception {
    grid.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"direct", "via client", "relayed"})
  void itCrossesBetweenSites(String route) throws Exception {
    Files.createSymbolicLink(tree.resolve("dangling"), Path.of("nowhere"));
    Files.createSymbolicLink(tree.resolve("loop"), Path.of("loop"));
    Files.createSymbolicLink(tree.resolve("outside"), grid.site("a").local);
    Files.setAttribute(tree.resolve("a/x"), "unix:mode", 04751);
    assertThat(new ProcessBuilder("mkfifo", tree + "/a/pipe").start().waitFor()).isZero();
    Map<String, String> expected = Trees.describe(tree);
    expected.remove("a/pipe");
    expected.put("a/x", expected.get("a/x").replaceFirst("^4751 ", "751 "));
    Location source = Location.parse("a:tree/");
    List<String> sites = route.equals("relayed") ? List.of("b:", "site:") : List.of("b:");
    List<Location> destinations = sites.stream().map(Location::parse).toList();
    TransferRequest request =
        route.equals("relayed")
            ? TransferRequest.replicate(source, destinations)
            : TransferRequest.copy(source, destinations.get(0))
                .withViaClient(route.equals("via client"));
    Recorder heard = new Recorder();

    grid.client().start(request, heard).result().join().orThrow();

    for (String site : sites) {
      assertThat(Trees.describe(grid.path(site + "tree"))).isEqualTo(expected);
    }
    assertThat(heard.files)
        .filteredOn(file -> file.outcome() == FileResult.Outcome.SPECIAL)
        .extracting(FileResult::source)
        .containsOnly(Location.parse("a:tree/a/pipe"));
  }

  @Test
  void itGoesUpAndDownByWebDav() throws IOException {
    TestSite site = grid.site("site");
    String token = site.token().strip();
    Credentials credentials =
        Credentials.none().withCaFile(site.state.resolve("ca.pem")).withBearerToken(url -> token);
    String url = "davs://127.0.0.1:" + site.port() + "/";

    try (TransferClient client = TransferClient.builder().credentials(credentials).build()) {
      for (TransferRequest request :
          List.of(
              TransferRequest.copy(Location.of(tree), Location.parse(url)),
              TransferRequest.copy(Location.parse(url + "tree/"), site.here("")))) {
        client.start(request).result().join().orThrow();
      }
    }

    for (Path copy : List.of(site.root.resolve("tree"), site.local.resolve("tree"))) {
      assertThat(contents(copy)).isEqualTo(contents(tree));
    }
  }

  /** WebDAV keeps no modes, and not every time. */
  private static Map<String, String> contents(Path top) throws IOException {
    Map<String, String> entries = Trees.describe(top);
    entries.replaceAll((path, description) -> description.split(" ", 3)[2]);
    return entries;
  }
}
