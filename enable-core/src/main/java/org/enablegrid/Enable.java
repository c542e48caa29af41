package org.enablegrid;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.enablegrid.internal.advice.Adviser;
import org.enablegrid.internal.advice.PlainAdvice;
import org.enablegrid.internal.advice.Question;
import org.enablegrid.internal.client.AdviceFinder;
import org.enablegrid.internal.client.SiteServer;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.PathCache;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.internal.meter.AdviceMeters;
import org.enablegrid.internal.meter.MicrometerAdviceMeters;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.Token;
import org.enablegrid.internal.util.DaemonThreads;
import org.enablegrid.model.Abilities;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Direction;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Observation;
import org.enablegrid.model.Source;
import org.enablegrid.spi.AggregationPolicy;
import org.jspecify.annotations.Nullable;

/**
 * Tells a program how to fill the network path to a host.
 *
 * <p>It tries, in order: an override; its cache; the cache of another host in the same aggregate;
 * the Enable server on the host, or a configured one; a measurement of its own; a safe default.
 * Trouble with the network or the cache never throws: the advice says what is unknown, and why. A
 * malformed host or token throws {@link IllegalArgumentException}, and a question after {@link
 * #close} throws {@link IllegalStateException}.
 *
 * <p>Thread-safe; share one, and close it. It starts no thread until it has to.
 */
public final class Enable implements AutoCloseable {
  private final InstantSource clock = InstantSource.system();
  private final PathCache cache;
  private final Adviser adviser;
  private final AdviceMeters meters;
  private final Duration maxAge;
  private final List<SiteServer> siteServers;
  private final AtomicBoolean savePending = new AtomicBoolean();
  private @Nullable Executor executor;
  private @Nullable ExecutorService ownExecutor;
  private @Nullable AdviceFinder finder;
  private boolean closed;

  private Enable(Builder builder) {
    cache = new PathCache(builder.cacheFile, builder.aggregation, clock);
    adviser = new Adviser(builder.overrides, null);
    maxAge = builder.maxAge;
    siteServers = List.copyOf(builder.siteServers);
    executor = builder.executor;
    if (builder.registry == null) {
      meters = AdviceMeters.NONE;
    } else {
      meters = MicrometerAdviceMeters.ofClient(builder.registry);
      meters.watchPaths(cache::size);
    }
  }

  /** Returns one that remembers paths in memory only. */
  public static Enable create() {
    return builder().build();
  }

  /** Returns a builder. */
  public static Builder builder() {
    return new Builder();
  }

  /** Advises on receiving from {@code host} or {@code host:port}, within ten seconds. */
  public Advice advise(String host) {
    return advise(AdviceRequest.to(host));
  }

  /** Advises on a path, blocking for at most the request's deadline. */
  public Advice advise(AdviceRequest request) {
    return getNetInfo(request).advice();
  }

  /**
   * Returns RTT x bottleneck in bytes for receiving from a host, at most {@link Integer#MAX_VALUE};
   * 4 MiB if that cannot be known. Setting it on a socket ends autotuning and may be capped, so
   * prefer {@link Advice#bufferBytes} and {@link Advice#streams}.
   */
  public int getBufferSize(String host) {
    return PlainAdvice.bufferSize(advise(host));
  }

  /** Returns the advice for receiving from a host, with the results of all tests behind it. */
  public NetInfo getNetInfo(String host) {
    return getNetInfo(AdviceRequest.to(host));
  }

  /** Returns the advice on a path, with the results of all tests behind it. */
  public NetInfo getNetInfo(AdviceRequest request) {
    long startNanos = System.nanoTime();
    NetInfo info = finder().find(request);
    meters.answered(info.advice().source(), System.nanoTime() - startNanos);
    return info;
  }

  /** Returns advice from an override, the fresh cache or a fresh aggregate. Sends nothing. */
  public Optional<Advice> known(InetAddress local, InetAddress remote, Direction direction) {
    PathKey path = new PathKey(local, remote, direction);
    long now = clock.millis();
    Optional<Advice> known =
        adviser.known(path, cache.table().estimate(path).within(maxAge.toMillis(), now), now);
    meters.lookedUp(known.isPresent());
    return known;
  }

  /** Advises from what is known of a path however old, or else of its reverse. Sends nothing. */
  Advice recall(PathKey path, Abilities abilities) {
    Estimate estimate = cache.table().estimate(path);
    Estimate reverse = cache.table().estimate(path.reversed());
    if (estimate.isEmpty() || (!estimate.isComplete() && reverse.isComplete())) {
      estimate = reverse;
    }
    Question question = new Question(path, false, 0, abilities);
    return adviser.advise(question, estimate, Source.CACHE, "", clock.millis());
  }

  KernelLimits kernel() {
    return adviser.kernel();
  }

  /** Returns every path in the cache, however old. Sends nothing. */
  public List<NetInfo> paths() {
    return adviser.describeAll(cache.table(), clock.millis());
  }

  /**
   * Learns from a transfer, without blocking. The cache file has it once {@link #close} returns.
   */
  public void report(Observation observation) {
    Sample sample =
        Sample.at(clock.millis(), PathKey.of(observation), observation.measurement(), null);
    if (cache.add(sample) && !savePending.getAndSet(true)) {
      try {
        executor()
            .execute(
                () -> {
                  savePending.set(false);
                  cache.save();
                });
      } catch (RejectedExecutionException | IllegalStateException closing) {
        savePending.set(false);
      }
    }
  }

  /** Returns a handle on the server at {@code host} or {@code host:port}. Sends nothing yet. */
  public RemoteEnableServer server(String host, String token) {
    return new RemoteEnableServer(
        finder().rpc(), HostPort.parse(host, HostPort.DEFAULT_PORT), Token.parse(token));
  }

  private synchronized AdviceFinder finder() {
    Executor background = executor();
    if (finder == null) {
      finder = new AdviceFinder(cache, adviser, siteServers, maxAge, background, meters, clock);
    }
    return finder;
  }

  synchronized Executor executor() {
    if (closed) {
      throw new IllegalStateException("this Enable is closed; create another");
    }
    if (executor == null) {
      ownExecutor = Executors.newCachedThreadPool(new DaemonThreads("enable-advice"));
      executor = ownExecutor;
    }
    return executor;
  }

  /** Saves the cache, and stops the measurements under way. */
  @Override
  public synchronized void close() {
    closed = true;
    meters.close();
    cache.save();
    if (ownExecutor != null) {
      ownExecutor.shutdownNow();
    }
    if (finder != null) {
      finder.close();
    }
  }

  /** Sets up an {@link Enable}. Not thread-safe. */
  public static final class Builder {
    private final List<AdviceOverride> overrides = new ArrayList<>();
    private final List<SiteServer> siteServers = new ArrayList<>();
    private AggregationPolicy aggregation = AggregationPolicy.perPair();
    private Duration maxAge = Duration.ofHours(4);
    private @Nullable Path cacheFile;
    private @Nullable Executor executor;

    private @Nullable MeterRegistry registry;

    private Builder() {}

    /** Keeps what is learnt in this file, which processes may share. By default, in memory only. */
    public Builder cacheFile(Path file) {
      cacheFile = requireNonNull(file);
      return this;
    }

    /** Runs measurements and saves on this executor, which must allow blocking and is left open. */
    public Builder executor(Executor executor) {
      this.executor = requireNonNull(executor);
      return this;
    }

    /** Counts advice, probes and the cache's use in this registry, which is left open. */
    public Builder meterRegistry(MeterRegistry registry) {
      this.registry = requireNonNull(registry);
      return this;
    }

    /** Sets how long cached figures stay fresh: up to 30 days, by default four hours. */
    public Builder maxAge(Duration age) {
      if (age.isNegative() || age.compareTo(Duration.ofDays(30)) > 0) {
        throw new IllegalArgumentException(
            "the cache's age must be from zero to 30 days, not " + age);
      }
      maxAge = age;
      return this;
    }

    /** Sets which hosts share a cached bottleneck: by default, none. */
    public Builder aggregation(AggregationPolicy policy) {
      aggregation = requireNonNull(policy);
      return this;
    }

    /** Adds an override. */
    public Builder override(AdviceOverride override) {
      overrides.add(requireNonNull(override));
      return this;
    }

    /**
     * Adds an Enable server at this site, to ask about hosts that run none. They are tried in turn.
     *
     * @throws IllegalArgumentException if the host or the token is malformed
     */
    public Builder adviceServer(String host, String token) {
      siteServers.add(
          new SiteServer(HostPort.parse(host, HostPort.DEFAULT_PORT), Token.parse(token)));
      return this;
    }

    /** Builds it, touching neither network nor disk. */
    public Enable build() {
      return new Enable(this);
    }
  }
}
