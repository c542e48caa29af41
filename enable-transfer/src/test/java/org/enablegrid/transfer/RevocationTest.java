package org.enablegrid.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TokenTerms;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.DavClient;
import org.enablegrid.transfer.testing.FaultyProxy;
import org.enablegrid.transfer.testing.TestGrid;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A revocation reaches all that a running server does for the token, and nothing else. */
class RevocationTest {
  private static final TokenTerms ADA =
      TokenTerms.of("ada")
          .allowing(TokenTerms.Right.READ)
          .allowing(TokenTerms.Right.CREATE)
          .allowing(TokenTerms.Right.DIAL_OUT);

  @TempDir Path directory;
  private TestGrid grid;

  @BeforeEach
  void start() throws IOException {
    grid = new TestGrid(directory, "a");
    Trees.write(grid.path("a:big"), 8_000_000);
  }

  @AfterEach
  void stop() throws Exception {
    grid.close();
  }

  /** Later clients hold this token for the site. */
  private SiteTokens.Entry issue(String site) throws IOException {
    SiteTokens.Entry token = SiteTokens.open(grid.site(site).state).create(ADA);
    grid.reach(site, grid.site(site).port(), token.secret().orElseThrow());
    return token;
  }

  private Transfer underWay(TransferClient client, Location to) throws InterruptedException {
    Transfer transfer =
        client.start(
            TransferRequest.copy(Location.parse("a:big"), to).withLimitBytesPerSecond(100_000));
    TestGrid.await(() -> transfer.progress().bytesDone() > 0 || transfer.result().isDone());
    return transfer;
  }

  private static void assertRevoked(TransferResult result) {
    TransferException failure = catchThrowableOfType(TransferException.class, result::orThrow);
    assertThat(failure.code()).isEqualTo(TransferException.Code.UNAUTHENTICATED);
    assertThat(failure).hasMessageContaining("'ada' has been revoked");
  }

  @Test
  void sessionsAndRequestsEndAndNoneBeginsEvenAfterARestart() throws Exception {
    TestSite site = grid.site("a");
    Transfer owners = underWay(grid.client(), site.here("owners"));
    SiteTokens.Entry token = issue("a");
    Transfer adas = underWay(grid.client(), site.here("adas"));
    DavClient dav = new DavClient(site).with(token.secret().orElseThrow());

    try (Socket put = dav.begin("PUT", "/put", "Content-Length: 9", "Expect: 100-continue")) {
      BufferedReader reply = new BufferedReader(new InputStreamReader(put.getInputStream(), UTF_8));
      assertThat(reply.readLine()).contains("100");
      SiteTokens.open(site.state).revoke(token.id());
      assertThat(reply.readLine() + reply.readLine()).contains("401");
    }

    assertRevoked(adas.result().join());
    assertThat(owners.result()).isNotDone();
    assertThat(dav.status("POST", "/dashboard")).isEqualTo(401);
    owners.cancel();
    site.stop();
    site.start();
    assertRevoked(grid.run(TransferRequest.copy(Location.parse("a:big"), site.here("again"))));
    assertThat(Trees.names(site.root)).containsExactly(".state", "big");
  }

  @Test
  void aSharedListThatGoesMissingShowsInTheHealthAndStopsAStart() throws Exception {
    TestSite site = grid.site("a");
    Path shared = directory.resolve("shared");
    site.stop();
    Files.move(site.state.resolve("revoked"), shared);
    Files.createSymbolicLink(site.state.resolve("revoked"), shared);
    site.start();
    DavClient balancer = new DavClient(site);

    Files.delete(shared);
    await().until(() -> balancer.status("GET", "/health") == 503);
    assertThatThrownBy(() -> SiteTokens.open(site.state)).hasMessageContaining("that is missing");
    Files.createDirectory(shared);
    await().until(() -> balancer.status("GET", "/health") == 200);
  }

  /** The source lends a grant, and the destination runs the order. */
  @ParameterizedTest
  @ValueSource(strings = {"a", "b"})
  void aCopyBetweenSitesStopsThoughItsClientHasGone(String revoking) throws Exception {
    TestSite destination = grid.add("b", builder -> {});
    SiteTokens.Entry token = issue(revoking);
    try (FaultyProxy proxy =
        new FaultyProxy(
            destination.port(), (connection, offset, length) -> FaultyProxy.Fate.PASS)) {
      grid.reach(
          "b",
          proxy.port(),
          revoking.equals("b") ? token.secret().orElseThrow() : destination.token());
      underWay(grid.client(), Location.parse("b:big"));
    }
    DavClient operator = new DavClient(destination);
    assertThat(operator.send("POST", "/dashboard", "").body()).contains("\"running_count\":1");

    SiteTokens.open(grid.site(revoking).state).revoke(token.id());

    await()
        .untilAsserted(
            () ->
                assertThat(operator.send("POST", "/dashboard", "").body())
                    .contains("\"running_count\":0", "has been revoked"));
    assertThat(grid.path("b:big")).doesNotExist();
  }
}
