package org.enablegrid.transfer.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.UnixOperatingSystemMXBean;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.enablegrid.internal.net.ClientTls;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.net.Token;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.DavClient;
import org.enablegrid.transfer.testing.SmallServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Passes the limits of docs/limits.md, on a server of our own with a heap of 256 MiB. After each
 * test, while its connections are still open, a good client must carry on.
 */
class LimitsTest {
  /** Less than the time after which the server would close an idle connection anyway. */
  private static final int PATIENCE_MILLIS = 25_000;

  private static final FilePath LONGEST = FilePath.of("x/".repeat(2047) + "x");
  private static final KernelLimits KERNEL = KernelLimits.ofThisHost();

  @TempDir static Path directory;
  private static SmallServer server;
  private static Network network;
  private static ClientTls tls;

  private final SecureRandom random = new SecureRandom();
  private final List<RawPeer> peers = new ArrayList<>();
  private final List<Socket> sockets = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    server = new SmallServer(directory);
    network = new Network("raw", true);
    tls = ClientTls.pinned(network, Token.parse(server.token));
  }

  @AfterAll
  static void stop() {
    server.close();
    tls.close();
    network.close();
  }

  @AfterEach
  void aGoodClientCarriesOn() throws IOException {
    try {
      server.assertServes();
    } finally {
      peers.forEach(RawPeer::leave);
      for (Socket socket : sockets) {
        socket.close();
      }
    }
  }

  @Test
  void framesThatAreTooLongAreRefusedByTheirLengthAlone() {
    assertThat(connect().send(Unpooled.copyInt((32 << 10) + 1)).awaitEnding()).isEqualTo("closed");
    assertThat(session().send(Unpooled.copyInt((256 << 10) + 1)).awaitEnding())
        .contains("over the limit of 262144");
    SessionKey key = SessionKey.draw(random);
    join(key, Hello.CONTROL);
    RawPeer stream = join(key, 1);
    stream.send(new BlockHeader(1, new Range(0, Block.MAX_BYTES + 1), 0, false).toBytes());
    assertThat(stream.awaitEnding()).isEqualTo("closed");
  }

  @Test
  void pathsAndNamesThatAreTooLongAreRefused() {
    RawPeer path = session();
    path.send(new FrameWriter(Requests.STAT).number(1).text("x/".repeat(2048) + "x").toFrame());
    assertThat(path.awaitEnding()).contains("a forbidden path");
    RawPeer name = session();
    new RequestWriter(name::send).createDirectories(1, FilePath.of("x".repeat(256)));
    assertThat(name.awaitEnding()).contains("too long");
  }

  @Test
  void aTreeIsCutOffAtItsGreatestDepth() throws IOException {
    Files.createDirectories(server.root.resolve("d/".repeat(520)));

    TransferResult result =
        server
            .client
            .start(
                TransferRequest.copy(
                        Location.parse("site:d"), Location.of(directory.resolve("deep")))
                    .withRecursive(true)
                    .withDryRun(true))
            .result()
            .join();

    assertThat(result.failures()).singleElement().asString().contains("512 directories deep");
  }

  @Test
  void aSessionsHandlesListingsAndPathsAreBounded() {
    RawPeer listings = session();
    IntStream.range(0, 9).forEach(n -> new RequestWriter(listings::send).list(n, List.of(), 0));
    assertThat(listings.awaitEnding()).contains("more than 8 listings");
    assertEnded(opening(32_769, FilePath.of("x")), "more than 32768 at once");
    assertEnded(opening(8_200, LONGEST), "33554432 bytes of paths");
  }

  @Test
  void ofSessionsThatTogetherWouldFillTheHeapTheLargestAreEnded() {
    List<RawPeer> greedy = several(10, () -> opening(7000, LONGEST));

    awaitEndings(greedy, 9);
    await().until(() -> server.log().contains("short of memory"));
  }

  @Test
  void soIsOneWhoseBlocksNeverEnd() {
    SessionKey key = SessionKey.draw(random);
    RawPeer control = join(key, Hello.CONTROL);
    control.greeting.join();
    byte[] header = new BlockHeader(1, new Range(0, Block.MAX_BYTES), 0, false).toBytes();
    IntStream.rangeClosed(1, 170).forEach(id -> join(key, id).send(header));

    assertThat(control.awaitEnding()).contains("short of memory");
  }

  @Test
  void aClientThatAcknowledgesNothingIsEnded() throws IOException {
    RawPeer deaf = session();
    RequestWriter requests = new RequestWriter(deaf::send);
    Files.createSymbolicLink(server.root.resolve("link"), Path.of("x".repeat(4000)));
    IntStream.range(0, 9000).forEach(handle -> requests.stat(handle, FilePath.of("link")));

    assertEnded(deaf, "without reading the replies");
  }

  @Test
  void anOrderIsBoundedInBytesAndInItems() {
    RawPeer large = session();
    new OrderWriter(large::send).orderPart(1, new byte[Orders.MAX_ORDER_BYTES + 1]);
    assertThat(large.awaitEnding()).contains("an order of more than");

    byte[] frame =
        new FrameWriter(Orders.ORDER)
            .text("home")
            .list(Collections.nCopies(1_000_000, ""), FrameWriter::text)
            .toFrame();
    RawPeer many = session();
    OrderWriter orders = new OrderWriter(many::send);
    orders.orderPart(1, Arrays.copyOfRange(frame, Integer.BYTES, frame.length));
    orders.order(1);
    assertThat(many.awaitEnding()).contains("split the list");
  }

  @Test
  void streamsPastTheLimitAreClosed() {
    SessionKey key = SessionKey.draw(random);
    RawPeer control = join(key, Hello.CONTROL);
    List<RawPeer> streams = IntStream.rangeClosed(1, 260).mapToObj(id -> join(key, id)).toList();

    awaitEndings(streams, 4);
    assertThat(endings(streams)).hasSize(4);
    assertThat(control.ending).isNotDone();
  }

  @Test
  void sessionsPastTheLimitAreToldToComeBack() {
    assumeDescriptors();
    List<RawPeer> crowd = several(1030, this::session);

    assertThat(crowd.stream().map(peer -> peer.greeting.join()).distinct())
        .containsExactlyInAnyOrder("welcome", "the server is full; try again later");
    crowd.forEach(RawPeer::leave);
    await().until(() -> session().greeting.join().equals("welcome"));
  }

  @Test
  void httpRequestsThatAreTooLargeAreRefused() throws IOException {
    String get = "GET /health HTTP/1.1\r\n";
    String post = "POST /RPC2 HTTP/1.1\r\nConnection: close\r\nContent-Length: ";
    String nested =
        "<methodCall><methodName>a</methodName><params><param>"
            + "<value><array><data>".repeat(1000);

    assertThat(answer(2, "GET /" + "x".repeat(16 << 10))).startsWith("HTTP/1.1 414");
    assertThat(answer(2, get + "a: " + "x".repeat(48 << 10))).startsWith("HTTP/1.1 431");
    assertThat(answer(2, get + "a:b\r\n".repeat(129) + "\r\n")).startsWith("HTTP/1.1 431");
    assertThat(answer(2, post + "65537\r\nExpect: 100-continue\r\n\r\n"))
        .startsWith("HTTP/1.1 413");
    assertThat(answer(2, post + nested.length() + "\r\n\r\n" + nested)).contains("maxElementDepth");
    assertThat(answer(2, (get + "\r\n").repeat(600)).split("200 OK", -1)).hasSizeLessThan(600);
  }

  @Test
  void aFloodOfSilentConnectionsDisplacesOnlyItself() throws IOException {
    assumeDescriptors();
    Socket other = from(3, "GET /health HTTP/1.0\r\n");
    Socket oldest = from(4, "");
    for (int i = 0; i < 4200; i++) {
      from(4, "");
    }

    assertThat(rest(oldest)).isEmpty();
    other.getOutputStream().write("\r\n".getBytes(ISO_8859_1));
    assertThat(rest(other)).contains("200 OK");
  }

  @Test
  void soDoesOneOfUnfinishedRequestsThatWouldFillTheHeap() throws IOException {
    assumeDescriptors();
    String unfinished =
        "POST /RPC2 HTTP/1.1\r\nContent-Length: 65536\r\na: %s\r\n\r\n%s"
            .formatted("x".repeat(47_000), "x".repeat(65_000));
    Socket oldest = from(5, unfinished);
    for (int i = 0; i < 2500; i++) {
      from(5, unfinished);
    }

    assertThat(rest(oldest)).isEmpty();
  }

  @Test
  void requestsWithoutATokenAreHeldToARate() throws IOException {
    String burst = "GET /absent HTTP/1.1\r\n\r\n".repeat(250) + "GET /absent HTTP/1.0\r\n\r\n";

    await().until(() -> answer(6, burst).matches("(?s).*HTTP/1.1 429.*Retry-After: 1.*"));
    assertThat(answer(7, "GET /health HTTP/1.0\r\n\r\n")).contains("200 OK");
  }

  @Test
  void eachTryOfABadTokenCostsAConnection() throws Exception {
    try (Socket socket =
        DavClient.trusting(server.home.resolve("ca.pem"))
            .getSocketFactory()
            .createSocket("127.0.0.1", server.port)) {
      socket.setSoTimeout(PATIENCE_MILLIS);
      String request = "GET /a HTTP/1.1\r\nAuthorization: Bearer wrong\r\n\r\n";
      socket.getOutputStream().write(request.repeat(2).getBytes(ISO_8859_1));

      assertThat(rest(socket)).containsOnlyOnce("HTTP/1.1 401");
    }
  }

  @Test
  void handshakesWithoutATokenAreHeldToARate() throws IOException {
    // TLS answers this empty ClientHello with an alert. Past the rate, it is not even read.
    String hello = "\u0016\u0003\u0003\u0000\u0004\u0001\u0000\u0000\u0000";
    int answered = 0;
    while (answered < 30_000 && !answer(8, hello).isEmpty()) {
      answered++;
    }

    assertThat(answered).isBetween(4096, 29_999);
  }

  @Test
  @EnabledIfSystemProperty(named = "patient", matches = "true", disabledReason = "takes a minute")
  void idleConnectionsAndSessionsAreClosed() throws IOException {
    RawPeer silent = session();
    RawPeer withoutHello = connect();
    for (Socket socket :
        List.of(from(9, ""), from(9, "GET /"), from(9, "\u0016\u0003\u0003\u0001"))) {
      socket.setSoTimeout(2 * PATIENCE_MILLIS);
      assertThat(rest(socket)).doesNotContain("HTTP");
    }

    assertThat(withoutHello.awaitEnding()).isEqualTo("closed");
    assertThat(silent.awaitEnding()).contains("not heard from for a minute");
  }

  private static void assumeDescriptors() {
    assumeTrue(
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
            && system.getMaxFileDescriptorCount() >= 8192,
        "needs ulimit -n 8192");
  }

  private RawPeer connect() {
    RawPeer peer = new RawPeer(network, tls, server.port);
    peers.add(peer);
    return peer;
  }

  private RawPeer join(SessionKey key, int streamId) {
    Terms terms = new Terms(Terms.Flow.NONE, true, 0, 0, 0, 0, 0, 0, KERNEL);
    return connect().send(new Hello(key, streamId, false, server.token, "", "", terms).toFrame());
  }

  private RawPeer session() {
    return join(SessionKey.draw(random), Hello.CONTROL);
  }

  /** A session that opens files, and neither reads nor closes them. */
  private RawPeer opening(int handles, FilePath path) {
    RawPeer peer = session();
    FileInfo file = FileInfo.of(path, FileInfo.Kind.FILE, 1, Instant.EPOCH, 0);
    List<byte[]> frames = new ArrayList<>();
    IntStream.range(0, handles).forEach(n -> new RequestWriter(frames::add).openSource(n, file));
    return peer.send(Unpooled.wrappedBuffer(frames.toArray(byte[][]::new)));
  }

  /** A peer that is still sending may be reset before it reads why. */
  private static void assertEnded(RawPeer peer, String reason) {
    assertThat(peer.awaitEnding()).containsAnyOf(reason, "closed");
    await().until(() -> server.log().contains(reason));
  }

  private static List<RawPeer> several(int count, Supplier<RawPeer> open) {
    return Stream.generate(open).limit(count).toList();
  }

  private static List<String> endings(List<RawPeer> all) {
    return all.stream().filter(peer -> peer.ending.isDone()).map(RawPeer::awaitEnding).toList();
  }

  private static void awaitEndings(List<RawPeer> all, int count) {
    await().atMost(Duration.ofMillis(PATIENCE_MILLIS)).until(() -> endings(all).size() >= count);
  }

  /** Connects from 127.0.0.{@code host}, as limits count each address apart. */
  private Socket from(int host, String sent) throws IOException {
    InetAddress local = InetAddress.getByAddress(new byte[] {127, 0, 0, (byte) host});
    Socket socket = new Socket(InetAddress.getByName("127.0.0.1"), server.port, local, 0);
    sockets.add(socket);
    socket.setSoTimeout(PATIENCE_MILLIS);
    try {
      socket.getOutputStream().write(sent.getBytes(ISO_8859_1));
    } catch (SocketException refusedAlready) {
      assertThat(sent).isNotEmpty();
    }
    return socket;
  }

  private String answer(int host, String sent) throws IOException {
    try (Socket socket = from(host, sent)) {
      return rest(socket);
    }
  }

  /** All that comes until the server closes or resets the connection. */
  private static String rest(Socket socket) throws IOException {
    StringBuilder text = new StringBuilder();
    byte[] piece = new byte[4096];
    try {
      for (int n; (n = socket.getInputStream().read(piece)) > 0; ) {
        text.append(new String(piece, 0, n, ISO_8859_1));
      }
      return text.toString();
    } catch (SocketException reset) {
      return text.toString();
    }
  }
}
