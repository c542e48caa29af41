package org.enablegrid.internal.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.enablegrid.internal.advice.Adviser;
import org.enablegrid.internal.advice.PlainNetInfo;
import org.enablegrid.internal.advice.Question;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.PathCache;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.meter.AdviceMeters;
import org.enablegrid.internal.probe.BottleneckProbe;
import org.enablegrid.internal.rpc.RpcClient;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.internal.util.Futures;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Source;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a request by its deadline, from the cache if it can. Thread-safe. */
public final class AdviceFinder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AdviceFinder.class);

  /** How long a path that would not show its bottleneck is left alone. */
  private static final long RETRY_MILLIS = 300_000;

  private final Map<PathKey, CompletableFuture<Finding>> surveys = new ConcurrentHashMap<>();
  private final PathCache cache;
  private final Adviser adviser;
  private final Duration maxAge;
  private final Executor executor;
  private final AdviceMeters meters;
  private final InstantSource clock;
  private final Surveyor surveyor;

  public AdviceFinder(
      PathCache cache,
      Adviser adviser,
      List<SiteServer> siteServers,
      Duration maxAge,
      Executor executor,
      AdviceMeters meters,
      InstantSource clock) {
    this.meters = meters;
    this.cache = cache;
    this.adviser = adviser;
    this.maxAge = maxAge;
    this.executor = executor;
    this.clock = clock;
    surveyor = new Surveyor(cache, adviser, siteServers, meters, clock);
  }

  public RpcClient rpc() {
    return surveyor.rpc();
  }

  /** Throws only for a malformed request. An interrupt ends the wait and stays set. */
  public NetInfo find(AdviceRequest request) {
    Errand errand = Errand.of(request, maxAge);
    long deadlineNanos = System.nanoTime() + request.deadline().toNanos();
    InetAddress nowhere = Addresses.of(new byte[4]);
    PathKey path = new PathKey(nowhere, nowhere, request.direction());
    String trouble;
    try {
      List<PathKey> paths = waitFor(resolve(errand), deadlineNanos);
      path = paths.get(0);
      for (PathKey candidate : request.refresh() ? List.<PathKey>of() : paths) {
        Finding cached = fromCache(candidate);
        if (cached != null) {
          meters.lookedUp(true);
          return describe(request, cached);
        }
      }
      meters.lookedUp(false);
      return describe(request, waitFor(survey(errand, path), deadlineNanos));
    } catch (TimeoutException e) {
      trouble = "the deadline passed before the path was measured";
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      trouble = "the wait for a measurement was interrupted";
    } catch (ExecutionException | RejectedExecutionException e) {
      LOG.debug("Cannot find out about {}", request.host(), e);
      trouble = Futures.describe(Objects.requireNonNullElse(e.getCause(), e));
    }
    // Old figures, with their age, beat none.
    return describe(
        request, new Finding(path, cache.table().estimate(path), Source.CACHE, trouble, List.of()));
  }

  private static <T> T waitFor(CompletableFuture<T> future, long deadlineNanos)
      throws InterruptedException, ExecutionException, TimeoutException {
    return future.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
  }

  /** A name server can outlast any deadline, so only a literal address is resolved in line. */
  private CompletableFuture<List<PathKey>> resolve(Errand errand) {
    String host = errand.peer().host();
    Executor where = Addresses.literal(host).isPresent() ? Runnable::run : executor;
    return CompletableFuture.supplyAsync(() -> pathsTo(host, errand.request().direction()), where);
  }

  private static List<PathKey> pathsTo(String host, Direction direction) {
    List<PathKey> paths = new ArrayList<>();
    try {
      for (InetAddress remote : InetAddress.getAllByName(host)) {
        try {
          paths.add(new PathKey(Addresses.localToward(remote), remote, direction));
        } catch (IOException e) {
          LOG.debug("No route to {}", remote, e);
        }
      }
    } catch (UnknownHostException e) {
      throw new UncheckedIOException("no host is named " + host, e);
    }
    if (paths.isEmpty()) {
      throw new IllegalStateException("there is no route to " + host);
    }
    return paths;
  }

  private @Nullable Finding fromCache(PathKey path) {
    Estimate fresh = fresh(path);
    if (adviser.suffices(path.remote(), fresh)) {
      // Three odd values in a row are a shift, so the first is followed up at once.
      return fresh.bottleneck().inDoubt() && adviser.overrideFor(path.remote()) == null
          ? null
          : new Finding(path, fresh, Source.CACHE, "", List.of());
    }
    boolean triedLately =
        clock.millis() - cache.table().lastRunMillis(path, BottleneckProbe.NAME)
            < Math.min(RETRY_MILLIS, maxAge.toMillis());
    return triedLately && fresh.rtt().isKnown()
        ? new Finding(
            path, fresh, Source.CACHE, cache.table().note(path, BottleneckProbe.NAME), List.of())
        : null;
  }

  /** Joins the survey of a path that is under way, or starts one. */
  private CompletableFuture<Finding> survey(Errand errand, PathKey path) {
    CompletableFuture<Finding> survey = new CompletableFuture<>();
    CompletableFuture<Finding> underWay = surveys.putIfAbsent(path, survey);
    if (underWay != null) {
      return underWay;
    }
    CompletableFuture.supplyAsync(() -> runSurvey(errand, path), task -> execute(task, path))
        .whenComplete(
            (finding, failure) -> {
              surveys.remove(path);
              if (failure == null) {
                survey.complete(finding);
              } else {
                survey.completeExceptionally(failure);
              }
              cache.save();
            });
    return survey;
  }

  private void execute(Runnable task, PathKey path) {
    try {
      executor.execute(task);
    } catch (RejectedExecutionException e) {
      surveys.remove(path);
      throw e;
    }
  }

  private Finding runSurvey(Errand errand, PathKey path) {
    Estimate fresh = fresh(path);
    try {
      return surveyor.survey(
          errand, path, fresh, errand.request().refresh() || fresh.bottleneck().inDoubt());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("the measurement was stopped", e);
    }
  }

  private Estimate fresh(PathKey path) {
    return cache.table().estimate(path).within(maxAge.toMillis(), clock.millis());
  }

  private NetInfo describe(AdviceRequest request, Finding finding) {
    Question question =
        new Question(
            finding.path(),
            false,
            request.wantedBitsPerSecond().orElse(0),
            request.abilities().orElse(null));
    Advice advice =
        finding.decree() != null
            ? finding.decree()
            : adviser.advise(
                question, finding.estimate(), finding.source(), finding.remark(), clock.millis());
    Map<String, Measurement> latest = new LinkedHashMap<>();
    finding.serverResults().forEach(result -> latest.put(result.test(), result));
    cache
        .table()
        .results(finding.path())
        .forEach(
            result ->
                latest.merge(result.test(), result, (a, b) -> a.time().isAfter(b.time()) ? a : b));
    return new PlainNetInfo(finding.path(), advice, List.copyOf(latest.values()));
  }

  @Override
  public void close() {
    surveyor.close();
  }
}
