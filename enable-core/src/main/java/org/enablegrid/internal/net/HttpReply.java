package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** A whole HTTP response. */
public record HttpReply(int status, String contentType, ByteBuffer body) {
  /** A reply of one line of plain text. */
  public static HttpReply text(int status, String line) {
    return new HttpReply(
        status, "text/plain; charset=utf-8", ByteBuffer.wrap((line + "\n").getBytes(UTF_8)));
  }
}
