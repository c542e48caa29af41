package org.enablegrid.transfer.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** A small web server on loopback that keeps files in memory, and misbehaves as a test says. */
public final class WebServer implements AutoCloseable {
  /** Answers a request in the server's place, and returns whether it did. */
  public interface Fault {
    boolean answer(HttpExchange exchange) throws IOException, InterruptedException;
  }

  public final Map<String, byte[]> files = new ConcurrentHashMap<>();
  public final List<HttpExchange> requests = new CopyOnWriteArrayList<>();
  public final AtomicLong servedBytes = new AtomicLong();
  public volatile Fault fault = exchange -> false;
  public volatile boolean ranges = true;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  public WebServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 100);
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange);
          try (exchange) {
            if (!fault.answer(exchange)) {
              serve(exchange);
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
    server.start();
  }

  public String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  public static boolean is(HttpExchange exchange, String method) {
    return exchange.getRequestMethod().equals(method);
  }

  /** Answers with no body, and headers given as names and values in turn. Returns true. */
  public static boolean reply(HttpExchange exchange, int status, String... headers)
      throws IOException {
    for (int i = 0; i < headers.length; i += 2) {
      exchange.getResponseHeaders().set(headers[i], headers[i + 1]);
    }
    exchange.getRequestBody().readAllBytes();
    exchange.sendResponseHeaders(status, -1);
    return true;
  }

  private void serve(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    byte[] file = files.get(path);
    if (is(exchange, "PROPFIND")) {
      reply(exchange, 405);
    } else if (is(exchange, "PUT")) {
      files.put(path, exchange.getRequestBody().readAllBytes());
      reply(exchange, 201);
    } else if (file == null) {
      reply(exchange, 404);
    } else if (is(exchange, "MOVE")) {
      files.put(
          URI.create(exchange.getRequestHeaders().getFirst("Destination")).getPath(),
          files.remove(path));
      reply(exchange, 201);
    } else if (is(exchange, "DELETE")) {
      files.remove(path);
      reply(exchange, 204);
    } else {
      send(exchange, file, file.length);
    }
  }

  /** Answers a GET or HEAD, but breaks off at an offset in the file. Returns true. */
  public boolean send(HttpExchange exchange, byte[] file, int cutAt) throws IOException {
    exchange.getResponseHeaders().set("ETag", "\"" + System.identityHashCode(file) + "\"");
    exchange.getResponseHeaders().set("Last-Modified", "Mon, 05 Jan 2026 10:00:00 GMT");
    if (is(exchange, "HEAD")) {
      return reply(exchange, 200, "Content-Length", Integer.toString(file.length));
    }
    String range = ranges ? exchange.getRequestHeaders().getFirst("Range") : null;
    String[] ends = range == null ? null : range.substring("bytes=".length()).split("-");
    int start = ends == null ? 0 : Integer.parseInt(ends[0]);
    int end = ends == null ? file.length : Integer.parseInt(ends[1]) + 1;
    if (ends != null) {
      exchange
          .getResponseHeaders()
          .set("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + file.length);
    }
    exchange.sendResponseHeaders(ends == null ? 200 : 206, end - start);
    int count = Math.max(0, Math.min(end, cutAt) - start);
    servedBytes.addAndGet(count);
    exchange.getResponseBody().write(file, start, count);
    exchange.getResponseBody().flush();
    return true;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
