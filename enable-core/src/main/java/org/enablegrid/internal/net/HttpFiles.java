package org.enablegrid.internal.net;

import java.util.concurrent.CompletableFuture;

/** What is served within TLS at the paths that have no route, and may share a name with one. */
public interface HttpFiles {
  /** On the exchange's loop. */
  void serve(HttpExchange exchange);

  /**
   * Whether a GET with a token is for a file, though its path has a route. Completes normally, on
   * the exchange's loop.
   */
  CompletableFuture<Boolean> claims(HttpExchange exchange);
}
