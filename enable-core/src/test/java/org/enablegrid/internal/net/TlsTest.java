package org.enablegrid.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.security.KeyPair;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass(name = "native client {0}, native server {1}")
@CsvSource({"true,true", "false,false", "true,false", "false,true"})
class TlsTest {
  private final AtomicReference<Instant> serverTime = new AtomicReference<>(Instant.now());
  private final KeyPair siteKey = Certificates.newKey();
  private final SiteIdentity site = new SiteIdentity(siteKey, serverTime::get);
  private final Network client;
  private final Network server;
  private final Listener listener;
  private final ClientTls tls;
  private final HostPort address;
  private HostPort name;

  TlsTest(boolean nativeClient, boolean nativeServer) throws IOException {
    client = new Network("client", nativeClient);
    server = new Network("server", nativeServer);
    listener = new Listener(server, site.tls(server));
    listener.onBlockProtocol(Wire::echo);
    address = new HostPort("127.0.0.1", listener.bind(Wire.ANY_LOOPBACK_PORT).getPort());
    name = address;
    tls = ClientTls.pinned(client, site.tokens().mint(Grant.everything("test")));
  }

  @AfterEach
  void close() {
    tls.close();
    listener.close();
    client.close();
    server.close();
  }

  @Test
  void blockProtocolGetsBytesWrittenBeforeTheHandshakeEnds() {
    Wire wire = new Wire();
    String manyRecords = "x".repeat(300_000) + "end";
    SslHandler handler = send(tls, Listener.BLOCK_ALPN, manyRecords, wire);

    assertThat(wire.awaitEnding("end")).isEqualTo(manyRecords);
    assertThat(handler.engine().getSession().getProtocol()).isEqualTo("TLSv1.3");
    assertThat(handler.engine().getClass().getName().contains("OpenSsl"))
        .isEqualTo(client.isNative());
  }

  @Test
  void otherProtocolsAreHttpAndKnowThatTheyAreEncrypted() {
    listener.route(
        "/who",
        call ->
            CompletableFuture.completedFuture(
                HttpReply.text(200, call.encrypted() + " " + call.bearerToken())));
    Wire wire = new Wire();
    send(tls, "http/1.1", "GET /who HTTP/1.1\r\nAuthorization: bearer abc\r\n\r\n", wire);

    assertThat(wire.awaitEnding("true abc\n")).startsWith("HTTP/1.1 200");
  }

  @Test
  void aSecondConnectionResumesAndSoGetsNoCertificate() {
    int certificateBytes = 300;
    long firstBytes = bytesReceivedForAnEcho();
    assertThat(bytesReceivedForAnEcho()).isLessThan(firstBytes - certificateBytes);
  }

  private long bytesReceivedForAnEcho() {
    AtomicLong bytes = new AtomicLong();
    ChannelHandler counter =
        new ChannelInboundHandlerAdapter() {
          @Override
          public void channelRead(ChannelHandlerContext context, Object message) {
            bytes.addAndGet(((ByteBuf) message).readableBytes());
            context.fireChannelRead(message);
          }
        };
    Wire wire = new Wire();
    send(tls, Listener.BLOCK_ALPN, "end", wire, counter);
    wire.awaitEnding("end");
    return bytes.get();
  }

  @Test
  void anotherSiteIsUntrusted() {
    Token foreign = SiteIdentity.ephemeral().tokens().mint(Grant.everything("other"));
    try (ClientTls other = ClientTls.pinned(client, foreign)) {
      assertThat(handshakeFailure(other)).matches(ClientTls::isUntrusted);
    }
    assertThat(ClientTls.isUntrusted(new SSLException("bad record mac"))).isFalse();
  }

  @Test
  void certificateIsRenewedWithoutARestart() throws Exception {
    serverTime.set(Instant.now().minus(Certificates.LIFETIME).minusSeconds(60));
    assertThat(handshakeFailure(tls)).hasStackTraceContaining("check the clocks");

    serverTime.set(Instant.now());
    assertThat(handshakeFailure(tls)).isNull();
  }

  @Test
  void callersOwnTrustChecksTheHostName() throws Exception {
    SSLContext context = Wire.trusting(Certificates.authority(siteKey, Instant.now()));

    assertThat(handshakeFailure(ClientTls.trusting(context))).isNull();
    name = new HostPort("other.example", address.port());
    assertThat(handshakeFailure(ClientTls.trusting(context)))
        .matches(ClientTls::isUntrusted)
        .hasStackTraceContaining("other.example");
  }

  private Throwable handshakeFailure(ClientTls trust) {
    return send(trust, Listener.BLOCK_ALPN, "", new Wire())
        .handshakeFuture()
        .awaitUninterruptibly()
        .cause();
  }

  private SslHandler send(
      ClientTls trust, String alpn, String text, Wire wire, ChannelHandler... belowTls) {
    SslHandler handler = trust.newHandler(client.allocator(), name, alpn);
    client
        .connect(
            address,
            Wire.TIMEOUT,
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel channel) {
                channel.pipeline().addLast(belowTls).addLast(handler, wire);
                channel.writeAndFlush(Wire.bytes(text));
              }
            })
        .join();
    return handler;
  }
}
