package org.enablegrid;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.enablegrid.internal.advice.Adviser;
import org.enablegrid.internal.advice.PlainAdvice;
import org.enablegrid.internal.advice.PlainNetInfo;
import org.enablegrid.internal.advice.Question;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.PathCache;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Direction;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Observation;
import org.enablegrid.model.Source;
import org.enablegrid.spi.AggregationPolicy;
import org.jspecify.annotations.Nullable;

/** Tells a program how to fill the network path to a host. Thread-safe; share one, and close it. */
public final class Enable implements AutoCloseable {
  private static final long MAX_AGE_MILLIS = 4 * 3600 * 1000;

  private final PathCache cache;
  private final Adviser adviser = new Adviser(List.of(), null);

  private Enable(Builder builder) {
    cache = new PathCache(builder.cacheFile, AggregationPolicy.perPair(), InstantSource.system());
    executor = builder.executor;
  }

  private final @Nullable Executor executor;

  /** Returns one that remembers paths in memory only. */
  public static Enable create() {
    return builder().build();
  }

  /** Returns a builder. */
  public static Builder builder() {
    return new Builder();
  }

  /** Advises on receiving from {@code host} or {@code host:port}. */
  public Advice advise(String host) {
    return advise(AdviceRequest.to(host));
  }

  /** Advises on a path. Trouble with the network gives default advice that names it. */
  public Advice advise(AdviceRequest request) {
    return lookUp(request).advice();
  }

  /** Returns RTT x bottleneck in bytes, or 4 MiB if that cannot be known. */
  public int getBufferSize(String host) {
    return PlainAdvice.bufferSize(advise(host));
  }

  /** Returns the results of all tests of the path from a host. */
  public NetInfo getNetInfo(String host) {
    return lookUp(AdviceRequest.to(host));
  }

  private NetInfo lookUp(AdviceRequest request) {
    InetAddress remote = Addresses.of(new byte[4]);
    InetAddress local = remote;
    String remark = "";
    try {
      remote = InetAddress.getByName(HostPort.parse(request.host(), HostPort.DEFAULT_PORT).host());
      local = Addresses.localToward(remote);
    } catch (IOException e) {
      remark = e.toString();
    }
    PathKey path = new PathKey(local, remote, request.direction());
    long now = System.currentTimeMillis();
    Estimate fresh = cache.table().estimate(path).within(MAX_AGE_MILLIS, now);
    return new PlainNetInfo(
        path,
        adviser.advise(Question.about(path), fresh, Source.CACHE, remark, now),
        cache.table().results(path));
  }

  /** Returns advice from an override, the fresh cache or a fresh aggregate. Sends nothing. */
  public Optional<Advice> known(InetAddress local, InetAddress remote, Direction direction) {
    PathKey path = new PathKey(local, remote, direction);
    long now = System.currentTimeMillis();
    return adviser.known(path, cache.table().estimate(path).within(MAX_AGE_MILLIS, now), now);
  }

  /** Learns from a transfer. Never throws; the cache file has it once {@link #close} returns. */
  public void report(Observation observation) {
    if (cache.add(
            Sample.at(
                System.currentTimeMillis(),
                PathKey.of(observation),
                observation.measurement(),
                null))
        && executor != null) {
      try {
        executor.execute(cache::save);
      } catch (RejectedExecutionException e) {
        cache.save();
      }
    }
  }

  /** Saves the cache. */
  @Override
  public void close() {
    cache.save();
  }

  /** Sets up an {@link Enable}. Not thread-safe. */
  public static final class Builder {
    private @Nullable Path cacheFile;
    private @Nullable Executor executor;

    private Builder() {}

    /** Keeps what is learnt in this file, which processes may share. */
    public Builder cacheFile(Path file) {
      cacheFile = file;
      return this;
    }

    /** Runs blocking work on this executor, which is left open. */
    public Builder executor(Executor executor) {
      this.executor = executor;
      return this;
    }

    /** Builds it, touching neither network nor disk. */
    public Enable build() {
      return new Enable(this);
    }
  }
}
