package org.enablegrid.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.enablegrid.internal.net.Grant.Scope;
import org.enablegrid.internal.net.Grant.Verb;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TokenIssuer;
import org.enablegrid.transfer.testing.DavClient;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test keeps to a directory of its own, on one server. */
class WebDavTest {
  private static TestSite site;
  private static DavClient dav;

  @BeforeAll
  static void start(@TempDir Path directory) throws Exception {
    site = new TestSite(directory);
    dav = new DavClient(site);
  }

  @AfterAll
  static void stop() throws Exception {
    site.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 256 << 10, 6_000_001})
  void aFileGoesUpWithOrWithoutItsLengthAndComesBack(int sizeBytes) throws Exception {
    Path file = Trees.write(site.local.resolve("f"), sizeBytes);
    String path = "/round/" + sizeBytes;

    assertThat(dav.send("PUT", path, BodyPublishers.ofFile(file)).statusCode()).isEqualTo(201);
    assertThat(site.root.resolve(path.substring(1))).hasSameBinaryContentAs(file);
    var chunked = BodyPublishers.fromPublisher(BodyPublishers.ofFile(file));
    assertThat(dav.send("PUT", path, chunked).statusCode()).isEqualTo(204);
    assertThat(dav.send("GET", path, "").body().equals(Files.readString(file, ISO_8859_1)))
        .isTrue();
    assertThat(header(dav.send("HEAD", path, ""), "Content-Length")).isEqualTo("" + sizeBytes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bytes=2-4|206|234",
        "bytes=8-|206|89",
        "bytes=-3|206|789",
        "bytes=8-99999999999999999999|206|89",
        "bytes=20-30, 1-1|206|1",
        "bytes=10-|416|has 10 bytes",
        "bytes=-0|416|has 10 bytes",
        "bytes=4-2|200|0123456789",
        "lines=1-2|200|0123456789"
      })
  void rangesAreServedOrIgnored(String range, int status, String body) throws Exception {
    dav.send("PUT", "/ranges/f", "0123456789");

    HttpResponse<String> reply = dav.send("GET", "/ranges/f", "", "Range", range);

    assertThat(reply.statusCode()).isEqualTo(status);
    assertThat(reply.body()).matches(status == 416 ? "(?s).*" + body + ".*" : body);
  }

  @Test
  void severalRangesComeInTheOrderAsked() throws Exception {
    dav.send("PUT", "/parts/f", "abcdefghij");

    HttpResponse<String> reply = dav.send("GET", "/parts/f", "", "Range", "bytes=5-6,8-,0-5,0-0");

    assertThat(reply.body())
        .containsSubsequence("5-6/10\r\n\r\nfg\r\n", "\nij\r", "\nabcdef\r", "0-0/10\r\n\r\na\r\n")
        .endsWith(header(reply, "Content-Type").split("=")[1] + "--\r\n");
  }

  @Test
  void validatorsNoticeAChangeThatKeepsSizeAndTime() throws Exception {
    dav.send("PUT", "/tags/f", "old", "X-OC-Mtime", "1000000000");
    HttpResponse<String> head = dav.send("HEAD", "/tags/f", "");
    String tag = header(head, "ETag");
    String date = header(head, "Last-Modified");
    assertThat(date).isEqualTo("Sun, 09 Sep 2001 01:46:40 GMT");
    assertThat(dav.status("GET", "/tags/f", "If-None-Match", "\"x\", W/" + tag)).isEqualTo(304);
    assertThat(dav.status("GET", "/tags/f", "If-Modified-Since", date)).isEqualTo(304);
    assertThat(dav.status("GET", "/tags/f", "If-Range", tag, "Range", "bytes=1-")).isEqualTo(206);
    assertThat(dav.status("PUT", "/tags/f", "If-None-Match", "*")).isEqualTo(412);

    dav.send("PUT", "/tags/f", "new", "X-OC-Mtime", "1000000000", "If-Match", tag);

    assertThat(dav.status("GET", "/tags/f", "If-Range", tag, "Range", "bytes=1-")).isEqualTo(200);
    for (String method : List.of("GET", "PUT", "DELETE")) {
      assertThat(dav.status(method, "/tags/f", "If-Match", tag)).isEqualTo(412);
    }
    assertThat(site.root.resolve("tags/f")).hasContent("new");
  }

  @Test
  void digestsAreGivenAndChecked() throws Exception {
    String md5 = "md5=kAFQmDzST7DWlj99KOF/cg==";
    assertThat(header(dav.send("PUT", "/sums/f", "abc", "Want-Digest", "MD5"), "Digest"))
        .isEqualTo(md5);
    HttpResponse<String> head =
        dav.send("HEAD", "/sums/f", "", "Want-Digest", "sha, md5;q=0.2, ADLER32;q=0.5");
    assertThat(header(head, "Digest")).isEqualTo("adler32=024d0127");

    assertThat(dav.send("PUT", "/sums/f", "abc", "Digest", "adler32=24D0127").statusCode())
        .isEqualTo(204);
    assertThat(dav.send("PUT", "/sums/f", "abd", "Digest", md5).statusCode()).isEqualTo(400);
    assertThat(site.root.resolve("sums/f")).hasContent("abc");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Content-Length: 9000000", "Transfer-Encoding: chunked"})
  void aTruncatedUploadKeepsOthersOutThenLeavesNothing(String framing) throws Exception {
    Path directory = site.root.resolve("cut");
    Trees.make(directory, "f");
    try (Socket socket = dav.begin("PUT", "/cut/f", framing)) {
      socket.getOutputStream().write("800000\r\n".getBytes(UTF_8));
      socket.getOutputStream().write("x".repeat(2 << 20).getBytes(UTF_8));
      await().until(() -> Trees.names(directory).size() > 1);
      assertThat(dav.send("PUT", "/cut/f", "other").statusCode()).isEqualTo(423);
    }

    await().until(() -> Trees.names(directory).equals(List.of("f")));
    assertThat(directory.resolve("f")).hasContent("f");
  }

  @Test
  void aFileThatChangesIsCutShort() throws Exception {
    int sizeBytes = 20 << 20;
    try (RandomAccessFile file =
        new RandomAccessFile(site.root.resolve("changing").toFile(), "rw")) {
      file.setLength(sizeBytes);
      try (Socket socket = dav.begin("GET", "/changing")) {
        assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 200");
        file.write(1);

        assertThat(socket.getInputStream().transferTo(OutputStream.nullOutputStream()))
            .isLessThan(sizeBytes);
      }
    }
  }

  @Test
  void aRefusedUploadIsNotAskedForItsBody() throws Exception {
    try (Socket socket =
        dav.with("wrong").begin("PUT", "/f", "Content-Length: 9", "Expect: 100-continue")) {
      assertThat(socket.getInputStream().readAllBytes()).asString().startsWith("HTTP/1.1 401");
    }
  }

  @Test
  void listingsNameEveryFileExactly() throws Exception {
    String odd = "/list/a%20%2520%23%3F%2B%26%22%3C%0A%FF";
    dav.send("PUT", odd, "abc");
    Trees.make(site.root.resolve("list"), "sub/deep");
    for (int i = 0; i < 600; i++) {
      Files.createFile(site.root.resolve("list/n" + i));
    }

    String listing = dav.send("PROPFIND", "/list", "", "Depth", "1").body();

    assertThat(listing).contains(">" + odd + "<", ">/list/sub/<").doesNotContain("deep");
    assertThat(listing.split("<D:response>")).hasSize(1 + 603);
    assertThat(dav.send("PROPFIND", "/list/", "").body()).contains(">/list/sub/deep<");
    String query =
        "<propfind xmlns='DAV:'><prop><getcontentlength/><x xmlns='a&amp;'/></prop></propfind>";
    assertThat(dav.send("PROPFIND", odd, query, "Depth", "0").body())
        .containsSubsequence("getcontentlength>3<", "200 OK", "<x xmlns=\"a&amp;\"/>", "404")
        .doesNotContain("getetag");
    assertThat(dav.send("PROPFIND", odd, "<!DOCTYPE a>" + query).statusCode()).isEqualTo(400);
  }

  @Test
  void directoriesAreMadeMovedAndDeleted() throws Exception {
    assertThat(dav.status("MKCOL", "/names/a")).isEqualTo(409);
    assertThat(dav.status("MKCOL", "/names")).isEqualTo(201);
    assertThat(dav.status("MKCOL", "/names")).isEqualTo(405);
    Trees.make(site.root.resolve("names"), "a/f", "a/g", "b/");

    assertThat(move(dav, "/names/a/f", "/names/a/g", "F")).isEqualTo(412);
    assertThat(move(dav, "/names/a/f", "/names/a/g", "T")).isEqualTo(204);
    assertThat(move(dav, "/names/a", "/names/b", "T")).isEqualTo(409);
    assertThat(move(dav, "/names/a", "/names/a/in", "T")).isEqualTo(400);
    assertThat(move(dav, "/names/a", "/names/no/c", "T")).isEqualTo(409);
    assertThat(dav.status("MOVE", "/names/a", "Destination", "https://else.example/c"))
        .isEqualTo(502);
    assertThat(move(dav, "/names/a", "/names/c", "F")).isEqualTo(201);
    assertThat(site.root.resolve("names/c/g")).hasContent("a/f");

    assertThat(dav.status("DELETE", "/names/c")).isEqualTo(204);
    assertThat(dav.status("DELETE", "/names/c")).isEqualTo(404);
    assertThat(dav.status("DELETE", "/")).isEqualTo(400);
    assertThat(Trees.paths(site.root.resolve("names"))).containsExactly("b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"OPTIONS", "GET", "HEAD", "PUT", "PROPFIND", "MKCOL", "MOVE", "DELETE", "COPY"})
  void everyMethodNeedsAToken(String method) throws Exception {
    HttpResponse<String> reply = dav.with("").send(method, "/f", "");

    assertThat(reply.statusCode()).isEqualTo(401);
    assertThat(header(reply, "WWW-Authenticate")).startsWith("Bearer");
  }

  @Test
  void aTokenDoesOnlyWhatItAllows() throws Exception {
    Trees.make(site.root.resolve("rights"), "box/theirs", "box/open/", "private");
    DavClient writer =
        dav.allowed(
            new Scope("rights/box", Set.of(Verb.CREATE, Verb.RENAME)),
            new Scope("rights/box/open", Set.of(Verb.READ)));

    assertThat(writer.send("PUT", "/rights/box/new", "x").statusCode()).isEqualTo(201);
    assertThat(move(writer, "/rights/box/new", "/rights/box/final", "T")).isEqualTo(201);
    assertThat(
            List.of(
                writer.status("PUT", "/rights/box/theirs"),
                writer.status("PUT", "/rights/boxes"),
                writer.status("GET", "/rights/box/theirs"),
                writer.status("HEAD", "/rights/box/theirs", "Want-Digest", "md5"),
                writer.status("HEAD", "/rights/private"),
                writer.status("PROPFIND", "/rights/box", "Depth", "1"),
                writer.status("DELETE", "/rights/box/theirs"),
                writer.status("MKCOL", "/rights/d"),
                move(writer, "/rights/box/final", "/rights/box/theirs", "T"),
                move(writer, "/rights/box/final", "/rights/out", "T"),
                move(writer, "/rights/private", "/rights/box/in", "T"),
                move(writer, "/rights/box/theirs", "/rights/box/open/theirs", "T")))
        .containsOnly(403);
    assertThat(site.root.resolve("rights/box/theirs")).hasContent("box/theirs");
  }

  @Test
  void nothingOutsideTheRootOrInTheStateIsReached() throws Exception {
    Trees.make(site.local, "outside");
    Trees.make(site.root, "confined/f");
    Files.createSymbolicLink(site.root.resolve("confined/link"), site.local);

    for (String path :
        List.of(
            "/.state/token",
            "/%2e%2e/local/outside",
            "/confined/link/outside",
            "/a%2Fb",
            "/a%00")) {
      for (String method : List.of("GET", "PUT", "DELETE", "PROPFIND")) {
        assertThat(dav.status(method, path)).as(method + path).isIn(400, 403);
      }
      assertThat(move(dav, "/confined/f", path, "T")).as(path).isIn(400, 403);
    }
    assertThat(move(dav, "/.state", "/moved", "T")).isEqualTo(403);
    assertThat(dav.status("GET", "/confined/link")).isEqualTo(403);
    assertThat(dav.send("PROPFIND", "/", "", "Depth", "1").body()).doesNotContain(".state");
    assertThat(site.local.resolve("outside")).hasContent("outside");
  }

  private static int move(DavClient client, String from, String to, String overwrite)
      throws Exception {
    return client.status("MOVE", from, "Destination", client.url(to), "Overwrite", overwrite);
  }

  private static String header(HttpResponse<String> reply, String name) {
    return reply.headers().firstValue(name).orElseThrow();
  }

  @Test
  void eachPropertyToBeSetIsRefusedByName() throws Exception {
    dav.send("PUT", "/patch/f", "text");
    String update =
        "<propertyupdate xmlns='DAV:'><set><prop><a xmlns='x:&lt;'><value/></a></prop></set>"
            + "<remove><prop><b/></prop></remove></propertyupdate>";

    HttpResponse<String> reply = dav.send("PROPPATCH", "/patch/f", update);

    assertThat(reply.statusCode()).isEqualTo(207);
    assertThat(reply.body())
        .containsSubsequence(
            "/patch/f", "<a xmlns=\"x:&lt;\"/><b xmlns=\"DAV:\"/>", "403 Forbidden")
        .doesNotContain("value");
    assertThat(dav.send("PROPPATCH", "/patch/absent", update).statusCode()).isEqualTo(404);
    for (String body : List.of("", "<propertyupdate xmlns='DAV:'/>", "<!DOCTYPE a>" + update)) {
      assertThat(dav.send("PROPPATCH", "/patch/f", body).statusCode()).isEqualTo(400);
    }
  }

  @Test
  void aClientInTheClearIsToldOfHttps() {
    try (TransferClient client = TransferClient.builder().build()) {
      Location clear = Location.parse(dav.url("/f").replace("https", "http"));
      assertThatThrownBy(() -> client.stat(clear)).hasMessageContaining("write https://");
    }
  }

  @Test
  void anIssuerThatCannotBeReachedIsNotTheTokensFault(@TempDir Path directory) throws Exception {
    try (ServerSocket issuer = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      issuer.setSoTimeout(30_000);
      String url = "https://127.0.0.1:" + issuer.getLocalPort();
      String token =
          Stream.of("{\"alg\":\"RS256\"}", "{\"iss\":\"" + url + "\"}", "signature")
              .map(
                  part ->
                      Base64.getUrlEncoder().withoutPadding().encodeToString(part.getBytes(UTF_8)))
              .collect(Collectors.joining("."));
      try (TestSite trusting =
          new TestSite(directory, server -> server.issuer(TokenIssuer.of(url, FilePath.ROOT)))) {
        DavClient owner = new DavClient(trusting);
        try (Socket waiting = owner.with(token).begin("GET", "/f")) {
          try (Socket fetch = issuer.accept()) {
            assertThat(fetch.getInputStream().read()).isPositive();
            assertThat(owner.send("PUT", "/f", "text").statusCode()).isEqualTo(201);
          }
          issuer.close();
          assertThat(waiting.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 503");
        }
        HttpResponse<String> later = owner.with(token).send("GET", "/f", "");
        assertThat(later.statusCode()).isEqualTo(503);
        assertThat(later.body()).contains("cannot get the keys of " + url);
      }
    }
  }
}
