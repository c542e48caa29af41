package org.enablegrid.internal.service;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.enablegrid.internal.net.HttpCall;
import org.enablegrid.internal.net.HttpReply;
import org.enablegrid.internal.train.PeerTest;
import org.enablegrid.internal.train.Trains;
import org.enablegrid.model.Measurement;

/**
 * A response that starts with packet trains of blanks, which XML ignores. It measures the path to a
 * caller that runs nothing of ours and cannot be pinged, on the caller's own connection.
 */
final class PaddedReply {
  private static final long MAX_PADDING_BYTES = 4 << 20;

  private static final String HEAD =
      "HTTP/1.1 200 OK\r\nContent-Type: text/xml\r\nConnection: close\r\n\r\n<?xml version=\"1.0\"?>";

  private final HttpCall call;
  private final AtomicLong sentBytes = new AtomicLong();

  PaddedReply(HttpCall call) {
    this.call = call;
  }

  /** TLS would cut trains into records of its own. */
  boolean isPossible() {
    return !call.encrypted();
  }

  /** Sends trains, blocking until they are done. */
  Measurement measure(long allowanceBytes) throws IOException, InterruptedException {
    return Trains.send(call.channel(), this::sendTrain, Math.min(MAX_PADDING_BYTES, allowanceBytes))
        .toMeasurement();
  }

  long sentBytes() {
    return sentBytes.get();
  }

  /** Delivers the document: as an ordinary reply, unless trains have begun the response. */
  CompletableFuture<HttpReply> finish(byte[] document) {
    if (sentBytes() == 0) {
      return CompletableFuture.completedFuture(
          new HttpReply(200, "text/xml", ByteBuffer.wrap(document)));
    }
    // The declaration has gone ahead.
    int start = new String(document, StandardCharsets.ISO_8859_1).indexOf("<methodResponse");
    write(Arrays.copyOfRange(document, start, document.length))
        .addListener(ChannelFutureListener.CLOSE);
    call.channel()
        .eventLoop()
        .schedule(
            () -> call.channel().close(), PeerTest.TIME_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
    return new CompletableFuture<>();
  }

  private void sendTrain(int bytes) {
    String head = sentBytes.getAndAdd(bytes) == 0 ? HEAD : "";
    write(
        (head + " ".repeat(Math.max(0, bytes - head.length())))
            .getBytes(StandardCharsets.US_ASCII));
  }

  /** Writes past the HTTP encoder. */
  private ChannelFuture write(byte[] bytes) {
    ChannelHandlerContext encoder = call.channel().pipeline().firstContext();
    return encoder == null
        ? call.channel().close()
        : encoder.writeAndFlush(Unpooled.wrappedBuffer(bytes));
  }
}
