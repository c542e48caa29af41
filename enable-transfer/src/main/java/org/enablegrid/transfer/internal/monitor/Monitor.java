package org.enablegrid.transfer.internal.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.enablegrid.EnableServer;
import org.enablegrid.internal.net.Auditor;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.HttpCall;
import org.enablegrid.internal.net.HttpReply;
import org.enablegrid.internal.net.HttpRoute;
import org.enablegrid.internal.net.Listener;
import org.enablegrid.internal.net.Strangers;
import org.enablegrid.internal.net.TokenAuthority;
import org.enablegrid.internal.net.TokenException;
import org.enablegrid.transfer.internal.activity.Activities;
import org.enablegrid.transfer.internal.meter.PrometheusExport;
import org.enablegrid.transfer.internal.page.Json;
import org.enablegrid.transfer.internal.page.Page;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;

/** Answers {@code /health}, {@code /metrics} and {@code /dashboard}. Thread-safe. */
public final class Monitor {
  private final TokenAuthority tokens;
  private final Auditor auditor;
  private final Executor pool;
  private final @Nullable PrometheusExport export;
  private final Map<String, Section> sections = new ConcurrentHashMap<>();
  private final List<Runnable> preparations = new CopyOnWriteArrayList<>();

  /**
   * @param export null without its optional dependency
   */
  public Monitor(
      TokenAuthority tokens, Auditor auditor, Executor pool, @Nullable PrometheusExport export) {
    this.auditor = auditor;
    this.tokens = tokens;
    this.pool = pool;
    this.export = export;
  }

  /** Adds a part to the dashboard. */
  public Monitor show(String name, Section section) {
    sections.put(name, section);
    return this;
  }

  /** For meters that may have to be added while the server runs. */
  public Monitor beforeScrape(Runnable preparation) {
    preparations.add(preparation);
    return this;
  }

  /** Adds the parts that every server has. */
  public Monitor show(Activities activities, EnableServer advice) {
    return show("traffic", new TrafficSection(activities))
        .show("transfers", new TransfersSection(activities))
        .show("paths", new PathsSection(advice));
  }

  /**
   * Takes its addresses on the port.
   *
   * @param storage null for a server that only gives advice, which is well if it answers
   */
  public void register(Listener listener, @Nullable Storage storage) {
    if (storage != null) {
      listener.route("/health", new Health(storage, tokens.revocations(), pool));
    }
    listener.route("/metrics", encrypted(call -> admit(call, this::metrics)));
    listener.route("/dashboard", encrypted(this::dashboard));
  }

  /** Has load balancers send their clients elsewhere. */
  public static void announceStop(Listener listener) {
    listener.route(
        "/health",
        call -> CompletableFuture.completedFuture(HttpReply.text(503, "the server is stopping")));
  }

  private HttpRoute encrypted(Function<HttpCall, HttpReply> answer) {
    return call ->
        call.encrypted()
            ? CompletableFuture.supplyAsync(
                () ->
                    answer
                        .apply(call)
                        .with("Cache-Control", "no-store")
                        .with("X-Content-Type-Options", "nosniff"),
                pool)
            : CompletableFuture.completedFuture(
                HttpReply.text(400, call.path() + " is not served in the clear; use https"));
  }

  private HttpReply admit(HttpCall call, Function<Viewer, HttpReply> answer) {
    String token = call.bearerToken();
    if (token == null) {
      return unauthenticated("a token is needed; send it as 'Authorization: Bearer TOKEN'");
    }
    try {
      Grant grant = tokens.verify(token);
      Strangers.trust(call.channel());
      HttpReply reply = answer.apply(new Viewer(grant));
      if (reply.status() == 403) {
        auditor.note(call, grant, call.path(), "the token may not read this");
      }
      return reply;
    } catch (TokenException e) {
      auditor.note(call, e.grant(), call.path(), e.getMessage());
      return unauthenticated(String.valueOf(e.getMessage()));
    }
  }

  private static HttpReply unauthenticated(String why) {
    return HttpReply.text(401, why).with("WWW-Authenticate", "Bearer realm=\"egrid\"");
  }

  private HttpReply metrics(Viewer viewer) {
    if (!viewer.isOperator()) {
      return HttpReply.text(
          403,
          "this token may not read metrics; 'egrid token create --metrics' makes one that may");
    }
    if (export == null) {
      return HttpReply.text(
          501,
          "metrics need the optional dependency io.micrometer:micrometer-registry-prometheus; add it to the class path");
    }
    preparations.forEach(Runnable::run);
    return ok(PrometheusExport.CONTENT_TYPE, export.scrape().getBytes(UTF_8));
  }

  /** The page holds no data. Its script posts the token, and the names of the parts it wants. */
  private HttpReply dashboard(HttpCall call) {
    if (call.method().equals("POST")) {
      return admit(call, viewer -> data(viewer, UTF_8.decode(call.body()).toString().strip()));
    }
    try {
      Page page = Page.load(Monitor.class, "dashboard");
      return ok("text/html; charset=utf-8", page.render("Enable", Map.of()))
          .with(
              "Content-Security-Policy", page.contentSecurityPolicy() + "; frame-ancestors 'none'");
    } catch (IOException missing) {
      return HttpReply.text(501, String.valueOf(missing.getMessage()));
    }
  }

  private HttpReply data(Viewer viewer, String names) {
    List<String> wanted = List.of(names.split("\\s+", -1));
    Map<String, Object> contents = new HashMap<>();
    sections.forEach(
        (name, section) -> {
          if (names.isEmpty() || wanted.contains(name)) {
            section.contentFor(viewer).ifPresent(content -> contents.put(name, content));
          }
        });
    Map<String, ?> data =
        Map.of(
            "now",
            System.currentTimeMillis() / 1e3,
            "token",
            FilePath.escape(viewer.grant().label().getBytes(UTF_8)),
            "sections",
            contents);
    return ok("application/json", Json.write(data).getBytes(UTF_8));
  }

  private static HttpReply ok(String contentType, byte[] body) {
    return new HttpReply(200, contentType, ByteBuffer.wrap(body));
  }
}
