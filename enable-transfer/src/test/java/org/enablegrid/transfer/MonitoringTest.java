package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.transfer.testing.TestSite.there;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.core.ThrowingRunnable;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.testing.DavClient;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server's {@code /health}, {@code /metrics} and the data of its dashboard. */
class MonitoringTest {
  private static final String[] AS_SCRAPER = {"Accept", "text/plain;version=0.0.4;q=0.5,*/*;q=0.1"};

  @TempDir Path directory;
  private final AtomicBoolean diskFails = new AtomicBoolean();
  private TestSite site;
  private DavClient dav;

  @BeforeEach
  void start() throws Exception {
    site =
        TestSite.wrapping(
            directory,
            storage ->
                new ForwardingStorage(storage) {
                  @Override
                  public Optional<FileInfo> stat(FilePath path) throws IOException {
                    if (diskFails.get()) {
                      throw new IOException("the disk is gone");
                    }
                    return super.stat(path);
                  }
                });
    dav = new DavClient(site);
  }

  @AfterEach
  void stop() throws Exception {
    site.close();
  }

  private String metrics() throws Exception {
    return dav.send("GET", "/metrics", "", AS_SCRAPER).body();
  }

  private static void soon(ThrowingRunnable assertion) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(assertion);
  }

  private static String view(DavClient viewer) throws Exception {
    return viewer.send("POST", "/dashboard", "").body();
  }

  private DavClient holding(String id, String path, Grant.Verb... verbs) throws IOException {
    return dav.with(
        site.mint(new Grant(id, id, List.of(new Grant.Scope(path, Set.of(verbs))), null, false)));
  }

  @Test
  void eachKindOfTransferIsCountedOnce() throws Exception {
    Trees.write(site.local.resolve("tree/a"), 1000);
    Trees.write(site.local.resolve("tree/b"), 200);
    TransferClient client = site.client();
    client.start(TransferRequest.copy(site.here("tree"), there(""))).result().join().orThrow();
    client.start(TransferRequest.copy(there("tree/a"), there("c"))).result().join().orThrow();
    client.list(there(""), true, entry -> {});
    dav.send("PUT", "/d", "12345");
    dav.send("PUT", "/e", "123", "Digest", "adler32=1");
    dav.send("GET", "/tree/b", "");
    dav.send("HEAD", "/tree/b", "");

    soon(
        () ->
            assertThat(metrics().replace(",side=\"server\"", "").replace('"', '\'').lines())
                .contains(
                    "enable_moved_bytes_total{direction='receive',protocol='block'} 1200.0",
                    "enable_moved_bytes_total{direction='send',protocol='order'} 1000.0",
                    "enable_moved_bytes_total{direction='send',protocol='webdav'} 200.0",
                    "enable_moved_bytes_total{direction='receive',protocol='order'} 1000.0",
                    "enable_moved_bytes_total{direction='receive',protocol='webdav'} 5.0",
                    "enable_files_total{protocol='block',result='copied'} 2.0",
                    "enable_files_total{protocol='order',result='copied'} 1.0",
                    "enable_transfers_seconds_count{outcome='ok',protocol='block'} 1",
                    "enable_transfers_seconds_count{outcome='ok',protocol='order'} 1",
                    "enable_transfers_seconds_count{outcome='ok',protocol='webdav'} 2",
                    "enable_transfers_seconds_count{outcome='invalid',protocol='webdav'} 1",
                    "enable_transfers_running_seconds_count{protocol='block'} 0"));
  }

  @Test
  void aTransferShowsWhileItRunsAndAsCancelledAfterwards() throws Exception {
    Trees.write(site.local.resolve("slow"), 4_000_000);
    Transfer transfer =
        site.client()
            .start(
                TransferRequest.copy(site.here("slow"), there(""))
                    .withLimitBytesPerSecond(100_000));

    soon(
        () ->
            assertThat(view(dav))
                .contains("\"running_count\":1", "\"total_bytes\":4000000", "\"path\":\"slow\""));
    transfer.cancel();
    soon(() -> assertThat(view(dav)).contains("\"running_count\":0", "\"outcome\":\"cancelled\""));
  }

  @Test
  void aTokenLearnsOnlyWhatItMay() throws Exception {
    DavClient alice = holding("alice", "", Grant.Verb.CREATE, Grant.Verb.READ);
    DavClient bob = holding("bob", "", Grant.Verb.CREATE, Grant.Verb.READ);
    DavClient lentByAlice = holding("alice", "lent", Grant.Verb.CREATE);
    DavClient scraper = holding("scraper", "", Grant.Verb.OBSERVE);
    alice.send("PUT", "/plans", "1", "Digest", "adler32=1");
    bob.send("PUT", "/notes", "1");
    lentByAlice.send("PUT", "/lent/share", "1");

    soon(
        () ->
            assertThat(view(dav))
                .contains("plans", "notes", "lent/share", "\"paths\"", "\"traffic\""));
    assertThat(view(alice))
        .contains("plans", "lent/share")
        .doesNotContain("notes", "bob", "\"paths\"", "\"traffic\"");
    assertThat(view(lentByAlice)).contains("lent/share").doesNotContain("plans", "notes");
    assertThat(view(scraper))
        .contains("alice", "bob", "\"paths\"")
        .doesNotContain("plans", "notes", "share", "adler32");
    assertThat(alice.status("GET", "/metrics")).isEqualTo(403);
    assertThat(scraper.status("GET", "/metrics")).isEqualTo(200);
    for (String token : List.of("", "forged")) {
      assertThat(dav.with(token).status("GET", "/metrics", AS_SCRAPER)).isEqualTo(401);
      assertThat(dav.with(token).status("POST", "/dashboard")).isEqualTo(401);
    }
    assertThat(dav.with("").send("GET", "/dashboard", "").body())
        .contains("Sign in")
        .doesNotContain("alice");
  }

  @Test
  void filesMayHaveTheServersOwnNames() throws Exception {
    assertThat(dav.send("GET", "/metrics", "").body()).contains("enable_moved_bytes_total");
    for (String path : List.of("/health", "/metrics", "/dashboard", "/RPC2")) {
      assertThat(dav.status("HEAD", path)).isEqualTo(404);
      assertThat(dav.with("").send("PUT", path, "mine").statusCode()).isEqualTo(405);
      assertThat(dav.send("PUT", path, "mine").statusCode()).isEqualTo(201);
      assertThat(dav.send("GET", path, "").body()).isEqualTo("mine");
      assertThat(dav.with("expired").status("GET", path)).isEqualTo(401);
    }

    assertThat(metrics()).contains("enable_moved_bytes_total");
    assertThat(dav.with("").send("GET", "/health", "").body()).isEqualTo("ok\n");
    assertThat(view(dav)).contains("running_count");
    assertThat(holding("scraper", "", Grant.Verb.ADVISE).send("GET", "/metrics", "").body())
        .contains("enable_moved_bytes_total");
    assertThat(dav.status("DELETE", "/health")).isEqualTo(204);
  }

  @Test
  void onlyHealthIsServedInTheClearAndItFollowsTheStorage() throws Exception {
    assertThat(clearStatus("/health")).isEqualTo(200);
    assertThat(clearStatus("/metrics")).isEqualTo(400);
    assertThat(clearStatus("/dashboard")).isEqualTo(400);
    diskFails.set(true);
    assertThat(clearStatus("/health")).isEqualTo(503);
    diskFails.set(false);
    assertThat(clearStatus("/health")).isEqualTo(200);
  }

  private int clearStatus(String path) throws IOException {
    URI url = URI.create("http://127.0.0.1:" + site.port() + path);
    return ((HttpURLConnection) url.toURL().openConnection()).getResponseCode();
  }
}
