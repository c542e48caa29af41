package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.transfer.testing.TestSite.there;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.replica.Rule;
import org.enablegrid.transfer.testing.DavClient;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a server's dashboard and metrics show of a replica catalogue. */
class CatalogMonitoringTest {
  @TempDir Path directory;

  private static String metrics(DavClient viewer) throws Exception {
    return viewer.send("GET", "/metrics", "").body().replace('"', '\'');
  }

  private static String view(DavClient viewer) throws Exception {
    return viewer.send("POST", "/dashboard", "replicas").body().replace('"', '\'');
  }

  @Test
  void aCatalogueShowsOnceItExistsAndItsNamesOnlyToWhoMayReadAll() throws Exception {
    try (TestSite site = new TestSite(directory)) {
      DavClient owner = new DavClient(site);
      assertThat(metrics(owner)).doesNotContain("enable_catalog");
      assertThat(view(owner)).doesNotContain("replicas");

      Path lost = site.root.resolve("run/lost");
      Trees.write(lost, 30);
      Trees.write(site.root.resolve("run/kept"), 100);
      try (Replicas replicas =
          Replicas.open("jdbc:sqlite:" + site.state.resolve("catalog.db"), site.client())) {
        replicas.addRule(Rule.of(there("run"), 1, List.of()));
        replicas.reconcile();
        Files.delete(lost);
        replicas.submit(TransferRequest.copy(there("absent"), there("copy")));
        replicas.reconcile();
        replicas.submit(TransferRequest.copy(there("run"), there("later")));
      }

      await()
          .untilAsserted(
              () ->
                  assertThat(metrics(owner).lines())
                      .contains(
                          "enable_catalog_up 1.0",
                          "enable_rules 1.0",
                          "enable_catalog_files 2.0",
                          "enable_catalog_size_bytes 130.0",
                          "enable_backlog_files{state='stuck'} 1.0",
                          "enable_backlog_files{state='waiting'} 0.0",
                          "enable_backlog_size_bytes 30.0",
                          "enable_jobs{state='queued'} 1.0",
                          "enable_jobs_failed_total 1.0"));
      assertThat(view(owner))
          .contains("1 copy of site:run", "grid:run/lost", "no copy is left", "site:absent");
      assertThat(view(owner.allowed(new Grant.Scope("", Set.of(Grant.Verb.ADVISE)))))
          .contains("'stuck_files':1")
          .doesNotContain("site:", "grid:");
      assertThat(view(owner.allowed(new Grant.Scope("", Set.of(Grant.Verb.READ)))))
          .doesNotContain("replicas");
    }
  }

  @Test
  void aServerNeitherNeedsNorMakesTheCatalogueThatItIsGiven() throws Exception {
    Path file = directory.resolve("typo.db");
    try (TestSite site =
        new TestSite(
            directory, builder -> builder.catalog("jdbc:sqlite:" + file + "?password=hush"))) {
      DavClient owner = new DavClient(site);

      await()
          .untilAsserted(
              () ->
                  assertThat(view(owner))
                      .contains("cannot use the catalogue", "typo.db")
                      .doesNotContain("hush"));
      assertThat(metrics(owner).lines()).contains("enable_catalog_up 0.0", "enable_rules NaN");
      assertThat(file).doesNotExist();
    }
  }
}
