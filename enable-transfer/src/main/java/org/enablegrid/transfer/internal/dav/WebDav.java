package org.enablegrid.transfer.internal.dav;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.HttpExchange;
import org.enablegrid.internal.net.HttpFiles;
import org.enablegrid.internal.net.TokenException;
import org.enablegrid.transfer.internal.activity.Activity;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.serve.Sessions;
import org.enablegrid.transfer.model.TransferException;

/** Admits each HTTPS request by its token, and hands it to its method. Thread-safe. */
public final class WebDav implements HttpFiles, AutoCloseable {
  static final String METHODS =
      "OPTIONS, GET, HEAD, PUT, PROPFIND, PROPPATCH, MKCOL, MOVE, DELETE, COPY";

  private static final long CLOSE_SECONDS = 10;

  private final Sessions sessions;
  private final Bearers bearers;
  private final Set<Call> calls = new HashSet<>();
  private boolean closed;

  public WebDav(Sessions sessions, Bearers bearers) {
    this.sessions = sessions;
    this.bearers = bearers;
  }

  /** A scraper's request is never for a file, so that no upload can take a site's metrics away. */
  @Override
  public CompletableFuture<Boolean> claims(HttpExchange exchange) {
    String accepted = String.join(",", exchange.request().headers().getAll("Accept"));
    if (accepted.contains("openmetrics-text") || accepted.contains("version=0.0.4")) {
      return CompletableFuture.completedFuture(false);
    }
    Loop loop = new Loop(exchange.channel().eventLoop());
    return bearers
        .verify(exchange.bearerToken(), loop)
        .thenCompose(
            grant ->
                sessions.hasReadableFile(
                    grant, RequestPaths.decode(exchange.request().uri()), loop))
        // Serving it will say what is wrong with the token or the storage.
        .handleAsync((found, failure) -> failure != null || found, loop);
  }

  @Override
  public void serve(HttpExchange exchange) {
    Call call = new Call(exchange);
    if (admit(call)) {
      call.then(
          bearers
              .verify(exchange.bearerToken(), call.loop())
              .whenComplete(
                  (grant, thrown) ->
                      Optional.ofNullable(thrown).ifPresent(why -> noteRefusal(call, why))),
          grant -> {
            call.begin(sessions, grant);
            dispatch(call);
          });
    } else {
      call.refuse(503, "the server is stopping; try again when it is back");
    }
  }

  private void noteRefusal(Call call, Throwable thrown) {
    TransferException why = Failures.from(thrown);
    Grant lapsed = why.getCause() instanceof TokenException refused ? refused.grant() : null;
    sessions.audit().turnedAway(Activity.Protocol.WEBDAV.word(), call.client(), lapsed, why);
  }

  private synchronized boolean admit(Call call) {
    if (!closed) {
      calls.add(call);
      call.released().thenRun(() -> forget(call));
    }
    return !closed;
  }

  private synchronized void forget(Call call) {
    calls.remove(call);
  }

  private static void dispatch(Call call) throws TransferException {
    switch (call.method()) {
      case "OPTIONS" -> {
        call.replyHeaders().set("DAV", "1").set("Allow", METHODS);
        call.succeed(200);
      }
      case "GET", "HEAD" -> Download.start(call);
      case "PUT" -> Upload.start(call);
      case "PROPFIND" -> PropertyListing.start(call);
      case "PROPPATCH" -> PropertyPatch.start(call);
      case "MKCOL" -> Names.makeDirectory(call);
      case "MOVE" -> Names.move(call);
      case "DELETE" -> Names.delete(call);
      case "COPY" -> ThirdPartyCopy.start(call);
      default -> call.refuse(405, "the methods here are " + METHODS);
    }
  }

  /** Ends every request, and waits until unfinished uploads are removed. */
  @Override
  public void close() {
    List<Call> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(calls);
    }
    open.forEach(call -> call.loop().execute(call.exchange()::abort));
    CompletableFuture.allOf(open.stream().map(Call::released).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, CLOSE_SECONDS, SECONDS)
        .join();
    bearers.close();
  }
}
