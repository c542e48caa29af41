package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** A whole HTTP response. */
public record HttpReply(
    int status, String contentType, ByteBuffer body, Map<String, String> headers) {
  public HttpReply(int status, String contentType, ByteBuffer body) {
    this(status, contentType, body, Map.of());
  }

  public HttpReply with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new HttpReply(status, contentType, body, more);
  }

  /** A reply of one line of plain text. */
  public static HttpReply text(int status, String line) {
    return new HttpReply(
        status, "text/plain; charset=utf-8", ByteBuffer.wrap((line + "\n").getBytes(UTF_8)));
  }
}
