package org.enablegrid.transfer.internal.remote.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Duration;
import org.enablegrid.transfer.model.FilePath;
import org.jspecify.annotations.Nullable;

/** What to ask of a server, wherever it redirects to. Not changed once it has been sent. */
final class Request {
  private static final Duration USUAL_PATIENCE = Duration.ofMinutes(1);

  /** A body that is too large to keep. */
  interface Content {
    /**
     * On the connection's thread, at most once: the server is ready, so the bytes should follow.
     */
    void start(Connection connection);
  }

  final HttpMethod method;
  final FilePath file;
  final HttpHeaders headers = new DefaultHttpHeaders();
  boolean directory;
  byte[] body = new byte[0];
  @Nullable Content content;

  /** How long the server may stay silent. */
  Duration patience = USUAL_PATIENCE;

  Request(String method, FilePath file) {
    this.method = HttpMethod.valueOf(method);
    this.file = file;
  }

  Request with(String header, Object value) {
    headers.set(header, value);
    return this;
  }

  /** Ends the URL with a slash. */
  Request toDirectory() {
    directory = true;
    return this;
  }

  Request withBody(String xml) {
    body = xml.getBytes(UTF_8);
    return with("Content-Type", "application/xml; charset=utf-8");
  }

  Request withContent(Content source) {
    content = source;
    return this;
  }

  Request withPatience(Duration silence) {
    patience = silence;
    return this;
  }
}
