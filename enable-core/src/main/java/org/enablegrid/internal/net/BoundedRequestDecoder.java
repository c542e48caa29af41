package org.enablegrid.internal.net;

import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.util.AsciiString;

/** Netty's decoder under our limits. A request that passes one arrives as a failure. */
final class BoundedRequestDecoder extends HttpRequestDecoder {
  /** The longest path of a file, with every byte escaped, and a query. */
  private static final int MAX_LINE_BYTES = 16 << 10;

  /** A third-party copy carries two tokens and a URL. */
  private static final int MAX_HEADER_BYTES = 48 << 10;

  /** A header of four bytes takes a hundred once it is decoded. */
  private static final int MAX_HEADERS = 128;

  private static final int MAX_PIECE_BYTES = 1 << 20;

  private int headers;

  BoundedRequestDecoder() {
    super(
        new HttpDecoderConfig()
            .setMaxInitialLineLength(MAX_LINE_BYTES)
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setMaxChunkSize(MAX_PIECE_BYTES));
  }

  /** The answer to a request that could not be decoded. */
  static HttpReply refusal(Throwable cause) {
    if (cause instanceof TooLongHttpLineException) {
      return HttpReply.text(414, "the request's line is over " + MAX_LINE_BYTES + " bytes");
    }
    return cause instanceof TooLongHttpHeaderException
        ? HttpReply.text(
            431,
            "send at most " + MAX_HEADERS + " headers, of " + MAX_HEADER_BYTES + " bytes in all")
        : HttpReply.text(400, "this is not an HTTP request that an Enable server can read");
  }

  @Override
  protected HttpMessage createMessage(String[] initialLine) throws Exception {
    headers = 0;
    return super.createMessage(initialLine);
  }

  @Override
  protected AsciiString splitHeaderName(byte[] line, int start, int length) {
    if (++headers > MAX_HEADERS) {
      throw new TooLongHttpHeaderException();
    }
    return super.splitHeaderName(line, start, length);
  }
}
