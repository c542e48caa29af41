package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** What anyone can send to the port: TLS records and HTTP requests. */
class PortFuzzTest {
  static Stream<byte[]> seeds() {
    return Stream.of(
            "GET /echo?a=%20 HTTP/1.1\r\nAuthorization: Bearer x\r\n\r\nHEAD /b HTTP/1.0\r\n\r\n",
            "POST /echo HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\nab",
            "POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nA: b\r\n\r\n",
            "\u0016\u0003\u0001\u0000\u0002ab\u0017\u0003\u0003\u0000\u0000")
        .map(text -> text.getBytes(ISO_8859_1));
  }

  @MethodSource("seeds")
  @FuzzTest
  void isAnsweredOrDroppedButNeverAFailureOfOurs(byte[] input) {
    HttpRouter router = new HttpRouter();
    router.route(
        "/echo", call -> CompletableFuture.completedFuture(new HttpReply(200, "a/b", call.body())));
    EmbeddedChannel channel =
        new EmbeddedChannel(new TlsRecords()) {
          @Override
          protected SocketAddress localAddress0() {
            return new InetSocketAddress(0);
          }

          @Override
          protected SocketAddress remoteAddress0() {
            return localAddress0();
          }
        };
    List<RuntimeException> failures = new ArrayList<>();
    HttpConnection.install(
        channel,
        exchange -> {
          try {
            router.accept(exchange);
          } catch (RuntimeException e) {
            failures.add(e);
          }
        },
        Duration.ofMinutes(1));

    channel.writeInbound(Unpooled.wrappedBuffer(input));

    ByteBuf first = (ByteBuf) channel.outboundMessages().peek();
    if (first != null) {
      assertThat(first.toString(ISO_8859_1)).matches("(?s)HTTP/1.1 [124].*");
    }
    channel.finishAndReleaseAll();
    assertThat(failures).isEmpty();
  }
}
