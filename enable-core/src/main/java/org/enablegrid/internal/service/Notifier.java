package org.enablegrid.internal.service;

import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.enablegrid.internal.util.DaemonThreads;
import org.enablegrid.internal.util.Json;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.model.Anomaly;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells listeners and the webhook of anomalies, in order, on a thread of its own. */
final class Notifier implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
  private static final int MAX_WAITING = 1000;
  private static final int TIMEOUT_MILLIS = 5000;

  private final List<Consumer<Anomaly>> listeners;
  private final ExecutorService thread =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.MINUTES,
          new ArrayBlockingQueue<>(MAX_WAITING),
          new DaemonThreads("enable-notify"),
          new ThreadPoolExecutor.DiscardOldestPolicy());

  Notifier(List<Consumer<Anomaly>> listeners) {
    this.listeners = listeners;
  }

  void announce(Anomaly anomaly, @Nullable URI webhook) {
    Map<String, Object> members = new LinkedHashMap<>();
    members.put("kind", Struct.nameOf(anomaly.kind()));
    members.put("metric", Struct.nameOf(anomaly.metric()));
    members.put("remote", anomaly.remote().getHostAddress());
    members.put("direction", Struct.nameOf(anomaly.direction()));
    members.put("expected", anomaly.expected());
    members.put("observed", anomaly.observed());
    members.put("time", anomaly.time().toString());
    thread.execute(
        () -> {
          LOG.info("Anomaly: {}", members);
          listeners.forEach(listener -> tell(listener, anomaly));
          if (webhook != null) {
            post(webhook, Json.write(members));
          }
        });
  }

  private static void tell(Consumer<Anomaly> listener, Anomaly anomaly) {
    try {
      listener.accept(anomaly);
    } catch (RuntimeException e) {
      LOG.warn("An anomaly listener failed", e);
    }
  }

  private static void post(URI webhook, byte[] json) {
    try {
      HttpURLConnection post = (HttpURLConnection) webhook.toURL().openConnection();
      post.setConnectTimeout(TIMEOUT_MILLIS);
      post.setReadTimeout(TIMEOUT_MILLIS);
      post.setInstanceFollowRedirects(false);
      post.setRequestProperty("Content-Type", "application/json");
      post.setDoOutput(true);
      try (OutputStream body = post.getOutputStream()) {
        body.write(json);
        if (post.getResponseCode() / 100 != 2) {
          throw new IOException("it answered " + post.getResponseCode());
        }
      } finally {
        post.disconnect();
      }
    } catch (IOException e) {
      // Only the host is named: a webhook's path is often its secret.
      LOG.warn(
          "Cannot tell the webhook on {} of an anomaly: {}", webhook.getHost(), e.getMessage());
    }
  }

  @Override
  public void close() {
    DaemonThreads.stop(thread);
  }
}
