package org.enablegrid.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.enablegrid.transfer.testing.WebServer.is;
import static org.enablegrid.transfer.testing.WebServer.reply;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.WebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a sync must not delete, although a server's listing does not vouch for it. */
class HttpSyncTest {
  private final TransferClient client = TransferClient.builder().build();
  private WebServer server;
  @TempDir Path directory;

  @BeforeEach
  void serve() throws IOException {
    server = new WebServer();
  }

  @AfterEach
  void stop() {
    client.close();
    server.close();
  }

  private TransferResult sync(String path, Location to) {
    TransferRequest request = TransferRequest.sync(Location.parse(server.url(path)), to);
    return client.start(request.withDeletion(TransferRequest.Deletion.FORCED)).result().join();
  }

  private static boolean answer(HttpExchange exchange, int status, String body) throws IOException {
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
    return true;
  }

  /** Answers PROPFIND for these directories, each of which has that XML for what it holds. */
  private static boolean describe(HttpExchange exchange, Map<String, String> contents)
      throws IOException {
    String path = exchange.getRequestURI().getPath().replaceFirst("/$", "");
    if (!is(exchange, "PROPFIND") || !contents.containsKey(path)) {
      return false;
    }
    boolean deep = "1".equals(exchange.getRequestHeaders().getFirst("Depth"));
    String entries = collection(path) + (deep ? contents.get(path) : "");
    return answer(exchange, 207, "<multistatus xmlns='DAV:'>" + entries + "</multistatus>");
  }

  private static String collection(String path) {
    return "<response><href>"
        + path
        + "/</href><propstat><prop><resourcetype><collection/></resourcetype></prop></propstat></response>";
  }

  @Test
  void namesThatAnIndexPageMayHideStay() throws IOException {
    Path hidden = Trees.write(directory.resolve(".git/config"), 1);
    Path extra = Trees.write(directory.resolve("extra"), 1);
    server.files.put("/a", new byte[1]);
    server.fault =
        exchange ->
            is(exchange, "GET")
                && exchange.getRequestURI().getPath().equals("/")
                && answer(exchange, 200, "<title>Index of /</title><a href='a'>a</a>");

    sync("/", Location.of(directory)).orThrow();

    assertThat(directory.resolve("a")).exists();
    assertThat(hidden).exists();
    assertThat(extra).doesNotExist();
  }

  @Test
  void aNameThatTheServerWillNotDescribeIsNotTakenForAbsent() throws IOException {
    Path kept = Trees.write(directory.resolve("locked"), 1);
    String locked =
        "<response><href>/top/locked</href><status>HTTP/1.1 403 Forbidden</status></response>";
    server.fault = exchange -> describe(exchange, Map.of("/top", locked)) || reply(exchange, 403);

    assertThatThrownBy(sync("/top", Location.of(directory))::orThrow).hasMessageContaining("403");

    assertThat(kept).exists();
  }

  @Test
  void aSourceInsideItsDestinationIsKnownWithoutVersions() {
    server.fault =
        exchange -> describe(exchange, Map.of("/top", collection("/top/in"), "/top/in", ""));
    Location around = Location.parse(server.url("/top").replace("http:", "dav:"));

    assertThatThrownBy(sync("/top/in", around)::orThrow)
        .hasMessageContaining("inside the destination");

    assertThat(server.requests).noneMatch(each -> is(each, "DELETE"));
  }
}
