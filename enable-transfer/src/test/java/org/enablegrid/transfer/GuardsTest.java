package org.enablegrid.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.transfer.model.TransferException.Code.PERMISSION_DENIED;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.enablegrid.model.Subnet;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.ServerGuards;
import org.enablegrid.transfer.model.TokenTerms;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.storage.LocalStorage;
import org.enablegrid.transfer.storage.Storage;
import org.enablegrid.transfer.testing.DavClient;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.TestGrid;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each guard, by each way in: the block protocol, WebDAV, and a copy that the server runs. */
class GuardsTest {
  private final Queue<String> audit = new ConcurrentLinkedQueue<>();

  @TempDir Path directory;
  private TestGrid grid;
  private TestSite site;
  private DavClient dav;

  private void start(Consumer<TransferServer.Builder> guard) throws Exception {
    grid = new TestGrid(directory);
    site = grid.add("site", guard.andThen(builder -> builder.auditLog(audit::add)));
    dav = new DavClient(site);
    Trees.make(site.root, "old");
    Trees.make(site.local, "new");
  }

  @AfterEach
  void stop() throws Exception {
    grid.close();
  }

  private TransferRequest copy(String from, String to) {
    Function<String, Location> locate =
        text -> text.contains(":") ? Location.parse(text) : site.here(text);
    return TransferRequest.copy(locate.apply(from), locate.apply(to));
  }

  private void assertRefused(TransferRequest request, TransferException.Code code, String why) {
    TransferException failure = SiteTest.failureOf(grid.run(request));
    assertThat(failure).hasMessageContaining(why);
    assertThat(failure.code()).isEqualTo(code);
  }

  private HttpResponse<String> pull(String url, String to) throws Exception {
    return dav.send(
        "COPY",
        to,
        "",
        "Source",
        url,
        "TransferHeaderAuthorization",
        "Bearer " + site.token().strip());
  }

  @Test
  void aReadOnlyServerChangesNothingEvenForItsOwner() throws Exception {
    start(builder -> builder.guards(ServerGuards.NONE.withReadOnly(true)));
    Map<String, String> before = Trees.describe(site.root.resolve("old"));

    for (TransferRequest request :
        List.of(
            copy("new", "site:"),
            copy("site:old", "site:twin"),
            copy("site:old", "moved").withRemoveSource(true))) {
      assertRefused(request, PERMISSION_DENIED, "read-only");
    }
    assertThatThrownBy(() -> grid.client().createDirectory(Location.parse("site:d")))
        .hasMessageContaining("read-only");
    assertThat(
            List.of(
                dav.status("PUT", "/old"),
                dav.status("MKCOL", "/d"),
                dav.status("DELETE", "/old"),
                dav.status("MOVE", "/old", "Destination", "/moved"),
                pull(dav.url("/old"), "/pulled").statusCode()))
        .containsOnly(403);

    assertThat(Trees.names(site.root)).containsExactly(".state", "old");
    assertThat(Trees.describe(site.root.resolve("old"))).isEqualTo(before);
    assertThat(dav.send("GET", "/old", "").body()).isEqualTo("old");
    assertThat(audit)
        .anyMatch(line -> line.contains("action=rename path=\"old\" outcome=permission_denied"));
  }

  @Test
  void whereEncryptionIsRequiredNoDataTravelsInTheClear() throws Exception {
    start(builder -> builder.guards(ServerGuards.NONE.withEncryptionRequired(true)));
    Trees.make(grid.add("open", builder -> {}).root, "theirs");

    for (TransferRequest request :
        List.of(
            copy("new", "site:"),
            copy("site:old", "got"),
            copy("site:old", "open:"),
            copy("open:theirs", "site:"),
            TransferRequest.replicate(
                site.here("new"), List.of(Location.parse("open:in"), Location.parse("site:in"))))) {
      assertRefused(request.withEncryption(false), PERMISSION_DENIED, "requires encryption");
    }
    assertThat(pull("http://127.0.0.1:" + site.port() + "/health", "/pulled").body())
        .contains("requires encryption");

    assertThat(Trees.names(site.root)).containsExactly(".state", "old");
    assertThat(grid.path("open:old")).doesNotExist();
    grid.run(copy("open:theirs", "site:")).orThrow();
    grid.run(copy("site:old", "got")).orThrow();
  }

  @Test
  void otherNetworksGetNoAnswerOfAnyKind() throws Exception {
    start(
        builder ->
            builder.guards(
                ServerGuards.NONE.withAllowedNetworks(List.of(Subnet.parse("127.0.0.2/31")))));

    assertThat(SiteTest.failureOf(grid.run(copy("site:old", "got"))).code())
        .isEqualTo(TransferException.Code.UNREACHABLE);
    assertThatThrownBy(() -> dav.status("GET", "/old")).isInstanceOf(IOException.class);
    assertThat(healthFrom("127.0.0.4")).isEmpty();
    assertThat(healthFrom("127.0.0.3")).contains("200 OK");
    assertThat(audit)
        .anyMatch(line -> line.contains("peer=127.0.0.4 action=enter outcome=permission_denied"));
  }

  private String healthFrom(String address) throws IOException {
    try (Socket socket = new Socket("127.0.0.1", site.port(), InetAddress.getByName(address), 0)) {
      socket.getOutputStream().write("GET /health HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (SocketException reset) {
      return "";
    }
  }

  /** Only a lower bound is timed, which no slow machine can break. */
  @Test
  void allTransfersTogetherKeepToTheTotalRate() throws Exception {
    start(builder -> builder.guards(ServerGuards.NONE.withMaxBytesPerSecond(2_000_000)));
    Path up = Trees.write(site.local.resolve("up"), 400_000);
    Path down = Trees.write(site.root.resolve("down"), 400_000);
    grid.run(copy("site:old", "site:warm")).orThrow();
    dav.send("PUT", "/warm", "1");
    TransferClient client = grid.client();

    long startNanos = System.nanoTime();
    List<Transfer> transfers =
        Stream.of(copy("up", "site:"), copy("site:down", "down"), copy("site:down", "site:twin"))
            .map(client::start)
            .toList();
    dav.send("PUT", "/put", dav.send("GET", "/down", "").body());
    for (Transfer transfer : transfers) {
      transfer.result().join().orThrow();
    }

    // 2.4 MB, the copy within the site counting twice, less a last block of up to 400 kB.
    assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
        .isGreaterThan(Duration.ofMillis(950));
    assertThat(site.root.resolve("up")).hasSameBinaryContentAs(up);
    assertThat(
            List.of(
                site.local.resolve("down"), site.root.resolve("twin"), site.root.resolve("put")))
        .allSatisfy(copy -> assertThat(copy).hasSameBinaryContentAs(down));
  }

  @Test
  void theFloorRefusesWhatCannotFitAndStopsWhatGrowsPastIt() throws Exception {
    AtomicLong capacityBytes = new AtomicLong(3_000_000);
    Path root = Files.createDirectories(directory.resolve("site/root"));
    try (Storage disk = LocalStorage.open(root)) {
      start(
          builder ->
              builder
                  .guards(ServerGuards.NONE.withMinFreeBytes(1_000_000))
                  .storage(small(disk, root, capacityBytes)));
      Path big = Trees.write(site.local.resolve("big"), 2_500_000);

      assertRefused(copy("big", "site:old"), TransferException.Code.NO_SPACE, "floor");
      assertThat(Trees.names(root)).containsExactly(".state", "old");
      HttpRequest.BodyPublisher ofUnknownLength =
          HttpRequest.BodyPublishers.fromPublisher(HttpRequest.BodyPublishers.ofFile(big));
      assertThat(dav.send("PUT", "/old", ofUnknownLength).statusCode()).isEqualTo(507);
      assertThat(root.resolve("old")).hasContent("old");

      capacityBytes.set(1_000_000);
      assertRefused(copy("new", "site:"), TransferException.Code.NO_SPACE, "floor");
      assertRefused(copy("site:old", "site:twin"), TransferException.Code.NO_SPACE, "floor");
      grid.run(copy("site:old", "got")).orThrow();
      assertThat(dav.status("DELETE", "/old")).isEqualTo(204);

      capacityBytes.set(4_000_000);
      grid.run(copy("big", "site:")).orThrow();
    }
  }

  private static Storage small(Storage disk, Path root, AtomicLong capacityBytes) {
    return new ForwardingStorage(disk) {
      @Override
      public OptionalLong freeBytes(FilePath path) {
        return OptionalLong.of(
            capacityBytes.get()
                - Stream.of(root.toFile().listFiles(File::isFile)).mapToLong(File::length).sum());
      }
    };
  }

  @Test
  void theAuditLogSaysWhichTokenDidWhatAndHoldsNoSecret() throws Exception {
    start(builder -> {});
    SiteTokens tokens = SiteTokens.open(site.state);
    SiteTokens.Entry ada = tokens.create(TokenTerms.of("ada").allowing(TokenTerms.Right.CREATE));
    String secret = ada.secret().orElseThrow();
    DavClient adas = dav.with(secret);

    adas.send("PUT", "/a%22%0Ab", "1");
    adas.send("PUT", "/old", "1");
    adas.status("DELETE", "/old");
    adas.status("GET", "/metrics");
    dav.with(secret + "x").status("GET", "/old");
    dav.status("GET", "/.state/token");
    dav.status("MOVE", "/a%22%0Ab", "Destination", "/b");
    grid.run(copy("new", "site:old").withIfExists(IfExists.OVERWRITE)).orThrow();
    grid.run(copy("site:old", "site:twin")).orThrow();
    grid.client().delete(Location.parse("site:old"), false);
    tokens.revoke(ada.id());
    await()
        .until(
            () ->
                !grid.site("site")
                        .client(site.port(), secret)
                        .start(copy("new", "site:b"))
                        .result()
                        .join()
                        .succeeded()
                    && audit.toString().contains("revoked"));

    String who = "token=\"ada\" token_id=\"" + ada.id() + "\" ";
    String lines =
        String.join("\n", audit)
            .replace(" peer=127.0.0.1", "")
            .replaceAll("token=\"owner\" \\S+", "OWNER");
    assertThat(lines)
        .containsSubsequence(
            "audit protocol=webdav " + who + "action=create path=\"a\\\"\\nb\" outcome=ok\n",
            who + "action=overwrite path=\"old\" outcome=permission_denied",
            who + "action=delete path=\"old\" outcome=permission_denied",
            who + "action=call call=\"/metrics\" outcome=permission_denied",
            "protocol=webdav action=enter outcome=unauthenticated",
            "OWNER action=stat path=\".state/token\" outcome=permission_denied",
            "OWNER action=rename path=\"a\\\"\\nb\" to=\"b\" outcome=ok",
            "block OWNER action=overwrite path=\"old\" outcome=ok",
            "order OWNER action=read path=\"old\" outcome=ok",
            "order OWNER action=create path=\"twin\" outcome=ok",
            "block OWNER action=delete path=\"old\" outcome=ok",
            "block " + who + "action=enter outcome=unauthenticated")
        .doesNotContain("egrid1", secret.substring(secret.lastIndexOf('.')));
  }

  @Test
  void drainingFinishesWhatRunsAndTakesNothingNew() throws Exception {
    start(builder -> {});
    Path file = Trees.write(site.root.resolve("slow"), 150_000);
    TransferClient client = grid.client();
    try (Socket put = dav.begin("PUT", "/put", "Content-Length: 1", "Expect: 100-continue")) {
      assertThat(put.getInputStream().read()).isEqualTo('H');
      List<Transfer> running =
          Stream.of(copy("site:slow", "got"), copy("site:slow", "site:twin"))
              .map(request -> client.start(request.withLimitBytesPerSecond(100_000)))
              .toList();
      TestGrid.await(
          () -> running.stream().allMatch(transfer -> transfer.progress().bytesDone() > 0));

      assertThat(site.drain(Duration.ZERO)).isFalse();
      assertRefused(copy("new", "site:"), TransferException.Code.UNREACHABLE, "stopping");
      assertThat(dav.status("GET", "/old")).isEqualTo(503);
      assertThat(healthFrom("127.0.0.1")).contains("503");
      put.getOutputStream().write('1');
      assertThat(site.drain(Duration.ofMinutes(1))).isTrue();
      site.stop();

      for (Transfer transfer : running) {
        transfer.result().join().orThrow();
      }
    }
    assertThat(site.root.resolve("put")).hasContent("1");
    assertThat(site.root.resolve("twin")).hasSameBinaryContentAs(file);
  }
}
