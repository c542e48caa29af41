package org.enablegrid.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.enablegrid.transfer.testing.WebServer.is;
import static org.enablegrid.transfer.testing.WebServer.reply;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.Adler32;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.RemoteFile;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.TestGrid;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.WebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What web servers do wrong, or do without. The real ones are in testbed/tests/test_http.py. */
class HttpTest {
  private static final int SIZE_BYTES = 3_000_001;

  private final byte[] data = noise(1);
  private final TransferClient client = TransferClient.builder().build();
  private WebServer server;
  private Location url;
  private Path copy;
  @TempDir Path directory;

  private static byte[] noise(int seed) {
    byte[] bytes = new byte[SIZE_BYTES];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }

  @BeforeEach
  void serve() throws IOException {
    server = new WebServer();
    server.files.put("/a b", data);
    url = Location.parse(server.url("/a%20b"));
    copy = directory.resolve("copy");
  }

  @AfterEach
  void stop() {
    client.close();
    server.close();
  }

  private TransferResult run(Location from, Location to) {
    return client.start(TransferRequest.copy(from, to).withStreams(4)).result().join();
  }

  private void assertDownloads() throws IOException {
    run(url, Location.of(copy)).orThrow();
    assertThat(copy).hasBinaryContent(data);
  }

  private void assertFails(Location from, Location to, Code code, String words) {
    assertThatThrownBy(run(from, to)::orThrow)
        .isInstanceOfSatisfying(
            TransferException.class, failure -> assertThat(failure.code()).isEqualTo(code))
        .hasMessageContaining(words);
    assertThat(copy).doesNotExist();
  }

  private String adler32() {
    Adler32 sum = new Adler32();
    sum.update(data);
    return HexFormat.of().toHexDigits((int) sum.getValue());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFileComesWithOrWithoutRangesAndMatchesTheServersDigest(boolean ranges) throws IOException {
    server.ranges = ranges;
    server.fault =
        exchange ->
            exchange.getRequestHeaders().containsKey("Want-Digest")
                && reply(exchange, 200, "Digest", "md5=x, ADLER32=" + adler32());

    assertDownloads();
  }

  @Test
  void aWrongDigestFailsTheFile() {
    server.fault =
        exchange ->
            exchange.getRequestHeaders().containsKey("Want-Digest")
                && reply(exchange, 200, "Digest", "adler32=1f");

    assertFails(url, Location.of(copy), Code.CORRUPT, "0000001f");
  }

  @Test
  void aReplyOfUnknownLengthIsMeasuredFirst() throws IOException {
    server.fault =
        exchange -> {
          if (!is(exchange, "GET")) {
            return reply(exchange, 405);
          }
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(data);
          return true;
        };

    assertDownloads();
  }

  @Test
  void aFileThatChangesOnceComesInItsNewVersion() throws IOException {
    server.files.put("/a b", noise(2));
    server.fault =
        exchange -> {
          if (server.servedBytes.get() > 0) {
            server.files.put("/a b", data);
          }
          return false;
        };

    assertDownloads();
  }

  @Test
  void aFileThatKeepsChangingFails() {
    server.fault =
        exchange -> is(exchange, "GET") && server.send(exchange, data.clone(), SIZE_BYTES);

    assertFails(url, Location.of(copy), Code.SOURCE_CHANGED, "changed while it was read");
  }

  @Test
  void aTruncatedFileFailsAndThenResumesWithoutItsBeginning() throws IOException {
    server.fault = exchange -> is(exchange, "GET") && server.send(exchange, data, 2_000_000);
    assertFails(url, Location.of(copy), Code.STORAGE, "truncated at byte");

    server.fault = exchange -> false;
    server.servedBytes.set(0);
    assertDownloads();
    assertThat(server.servedBytes.get()).isLessThan(SIZE_BYTES * 3L / 4);
  }

  @Test
  void aPartOfAnotherVersionIsNotResumed() throws IOException {
    byte[] old = noise(2);
    server.fault = exchange -> !is(exchange, "PROPFIND") && server.send(exchange, old, 2_000_000);
    assertFails(url, Location.of(copy), Code.STORAGE, "truncated");

    server.fault = exchange -> false;
    assertDownloads();
  }

  @Test
  void retryAfterIsWaitedForUnlessItIsTooLong() throws IOException {
    AtomicLong refusedAtNanos = new AtomicLong();
    server.fault =
        exchange ->
            is(exchange, "HEAD")
                && refusedAtNanos.compareAndSet(0, System.nanoTime())
                && reply(exchange, 503, "Retry-After", "1");
    assertDownloads();
    assertThat(System.nanoTime() - refusedAtNanos.get()).isGreaterThan(1_000_000_000L);

    Files.delete(copy);
    server.fault = exchange -> reply(exchange, 429, "Retry-After", "86400");
    assertFails(url, Location.of(copy), Code.BUSY, "86400 s");
  }

  @Test
  void aServerThatTakesOneRangeAtATimeGetsThat() throws IOException {
    Semaphore room = new Semaphore(1);
    server.fault =
        exchange -> {
          if (!is(exchange, "GET")) {
            return false;
          }
          if (!room.tryAcquire()) {
            return reply(exchange, 503);
          }
          Thread.sleep(20);
          room.release();
          return false;
        };

    assertDownloads();
  }

  @Test
  void secretsDoNotFollowARedirectToAnotherOrigin() throws IOException {
    try (WebServer door = new WebServer()) {
      door.fault = exchange -> reply(exchange, 307, "Location", server.url("/a%20b"));
      url = Location.parse(door.url("/x?authz=secret").replace("//", "//ada:pw@"));

      assertDownloads();
      assertThat(door.requests)
          .allMatch(
              each -> "Basic YWRhOnB3".equals(each.getRequestHeaders().getFirst("Authorization")));
      assertThat(server.requests)
          .noneMatch(
              each ->
                  each.getRequestHeaders().containsKey("Authorization")
                      || each.getRequestURI().getQuery() != null);
    }
  }

  @Test
  void aRedirectLoopEnds() {
    server.fault = exchange -> reply(exchange, 302, "Location", "/again?authz=secret");

    assertFails(url, Location.of(copy), Code.INVALID, "redirects more than 10 times");
  }

  @Test
  void aProxyGetsTheWholeUrlAndNoTokenTravelsInTheClear() throws IOException {
    Credentials credentials =
        Credentials.none()
            .withBearerToken(any -> "token")
            .withHttpProxy(any -> Optional.of(URI.create(server.url(""))));
    try (TransferClient proxied = TransferClient.builder().credentials(credentials).build()) {
      assertThat(proxied.stat(Location.parse("http://far.invalid/a%20b")).sizeBytes())
          .isEqualTo(SIZE_BYTES);
    }
    assertThat(server.requests)
        .allMatch(
            each ->
                "far.invalid".equals(each.getRequestURI().getHost())
                    && !each.getRequestHeaders().containsKey("Authorization"));
  }

  @Test
  void aUrlIsReadInPartChecksummedAndUsedAsAReplica() throws IOException {
    ByteBuffer part = ByteBuffer.allocate(1000);
    try (RemoteFile file = client.open(url)) {
      file.position(2_000_000).read(part);
    }
    assertThat(part.flip()).isEqualTo(ByteBuffer.wrap(data, 2_000_000, 1000));
    assertThat(client.checksum(url, ChecksumAlgorithm.ADLER32)).isEqualTo(adler32());

    client
        .start(
            TransferRequest.copy(Location.of(directory.resolve("missing")), Location.of(copy))
                .withAlso(List.of(url)))
        .result()
        .join()
        .orThrow();
    assertThat(copy).hasBinaryContent(data);
  }

  @Test
  void aFileGoesFromAUrlToASiteAndBack() throws Exception {
    try (TestGrid grid = new TestGrid(directory, "far")) {
      grid.run(TransferRequest.copy(url, Location.parse("far:there"))).orThrow();
      grid.run(
              TransferRequest.copy(
                  Location.parse("far:there"), Location.parse(server.url("/back"))))
          .orThrow();
    }
    assertThat(server.files.get("/back")).isEqualTo(data);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anUploadHasATemporaryNameWhereTheServerRenames(boolean renames) throws IOException {
    server.fault = exchange -> !renames && is(exchange, "MOVE") && reply(exchange, 405);

    run(url, Location.parse(server.url("/new"))).orThrow();

    assertThat(server.files).containsOnlyKeys("/a b", "/new");
    assertThat(server.files.get("/new")).isEqualTo(data);
    assertThat(server.requests.stream().filter(each -> is(each, "PUT")))
        .singleElement()
        .matches(put -> put.getRequestURI().getPath().equals("/new") != renames);
  }

  @Test
  void aServerThatCannotRenameIsNotAskedToReplaceAFile() throws IOException {
    server.fault = exchange -> is(exchange, "MOVE") && reply(exchange, 405);

    Location file = Location.of(Trees.write(directory.resolve("new"), 1000));
    assertFails(file, url, Code.ALREADY_EXISTS, "remove it first");

    assertThat(server.requests).noneMatch(each -> is(each, "PUT"));
    assertThat(server.files).containsOnlyKeys("/a b").containsEntry("/a b", data);
  }

  @Test
  void aFileThatMayNotBeLookedAtIsGuardedByACondition() throws IOException {
    server.fault =
        exchange ->
            is(exchange, "PUT")
                ? exchange.getRequestHeaders().containsKey("If-None-Match") && reply(exchange, 412)
                : exchange.getRequestURI().getPath().length() > 1 && reply(exchange, 403);

    Location file = Location.of(Trees.write(directory.resolve("new"), 1000));
    assertThatThrownBy(run(file, url)::orThrow).isInstanceOf(TransferException.class);

    assertThat(server.files).containsOnlyKeys("/a b").containsEntry("/a b", data);
  }

  @Test
  void aStreamIsUploadedInChunks() throws IOException {
    client
        .upload(new ByteArrayInputStream(data), Location.parse(server.url("/new")))
        .result()
        .join()
        .orThrow();

    assertThat(server.files.get("/new")).isEqualTo(data);
  }

  @Test
  void anUploadThatTheServerDamagesLeavesTheOldFileAlone() throws IOException {
    server.fault =
        exchange ->
            exchange.getRequestHeaders().containsKey("Want-Digest")
                && reply(exchange, 200, "Digest", "adler32=00000001");

    assertFails(
        Location.of(Trees.write(directory.resolve("new"), 1000)), url, Code.CORRUPT, "Adler-32");

    assertThat(server.files).containsOnlyKeys("/a b").containsEntry("/a b", data);
  }

  @Test
  void aListingThatLeavesItsDirectoryIsRefused() {
    server.fault =
        exchange -> {
          String entry =
              "<response><href>%s</href><propstat><prop><resourcetype><collection/></resourcetype></prop></propstat></response>";
          exchange.sendResponseHeaders(207, 0);
          String deep =
              "1".equals(exchange.getRequestHeaders().getFirst("Depth"))
                  ? entry.formatted("/a%20b/../x")
                  : "";
          exchange
              .getResponseBody()
              .write(
                  ("<multistatus xmlns='DAV:'>"
                          + entry.formatted("/a%20b/")
                          + deep
                          + "</multistatus>")
                      .getBytes(UTF_8));
          return true;
        };

    assertThatThrownBy(() -> client.list(url, true, entry -> {})).hasMessageContaining("malformed");
  }
}
