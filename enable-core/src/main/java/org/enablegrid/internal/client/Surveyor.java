package org.enablegrid.internal.client;

import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.enablegrid.internal.advice.Adviser;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.PathCache;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.internal.history.SampleCodec;
import org.enablegrid.internal.meter.AdviceMeters;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.probe.BottleneckProbe;
import org.enablegrid.internal.probe.PathTarget;
import org.enablegrid.internal.probe.PingProbe;
import org.enablegrid.internal.rpc.AdviceCodec;
import org.enablegrid.internal.rpc.RpcClient;
import org.enablegrid.internal.util.Futures;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Source;
import org.enablegrid.spi.Probe;

/** Finds out about a path that the cache does not know: from servers, or by measuring. Blocks. */
final class Surveyor implements AutoCloseable {
  /** The test name under which a server's answer is cached. */
  private static final String SERVER = "server";

  private static final Duration LOOK_UP_LIMIT = Duration.ofSeconds(3);
  private static final Duration MEASURE_LIMIT = Duration.ofSeconds(20);
  private static final long ALLOWANCE_BYTES = 16 << 20;

  private final Network network = new Network("enable", true);
  private final RpcClient rpc = new RpcClient(network);
  private final Semaphore bandwidthSlot = new Semaphore(1, true);
  private final PathCache cache;
  private final Adviser adviser;
  private final List<SiteServer> siteServers;
  private final AdviceMeters meters;
  private final InstantSource clock;

  Surveyor(
      PathCache cache,
      Adviser adviser,
      List<SiteServer> siteServers,
      AdviceMeters meters,
      InstantSource clock) {
    this.meters = meters;
    this.cache = cache;
    this.adviser = adviser;
    this.siteServers = siteServers;
    this.clock = clock;
  }

  RpcClient rpc() {
    return rpc;
  }

  /**
   * Asks the host's own server and its fallbacks, then the servers of this site, then measures
   * alone.
   *
   * @param fresh what the cache has; with a bottleneck in it, only the RTT is measured
   */
  Finding survey(Errand errand, PathKey path, Estimate fresh, boolean refresh)
      throws InterruptedException {
    if (!refresh && fresh.bottleneck().isKnown()) {
      Measurement ping = ping(errand, path, fresh);
      return new Finding(path, fresh.with(ping, clock.millis()), Source.CACHE, "", List.of());
    }
    String trouble = "";
    for (HostPort server : errand.servers()) {
      try {
        return askPeer(errand, server, path, fresh, refresh);
      } catch (IOException | IllegalArgumentException e) {
        trouble = trouble.isEmpty() ? Futures.describe(e) : trouble;
      }
    }
    for (SiteServer server : siteServers) {
      try {
        Finding finding = askOwnSite(server, path, fresh, refresh);
        if (finding.decree() != null || finding.estimate().isComplete()) {
          return finding;
        }
      } catch (IOException | IllegalArgumentException e) {
        trouble += ", " + Futures.describe(e);
      }
    }
    return measureAlone(errand, path, fresh, "no Enable server answered (" + trouble + ")");
  }

  private Finding askPeer(
      Errand errand, HostPort server, PathKey guessed, Estimate fresh, boolean refresh)
      throws IOException, InterruptedException {
    Map<String, Object> options =
        Map.of(
            "direction",
            Struct.nameOf(guessed.direction()),
            "wait_s",
            0,
            "kernel",
            SampleCodec.encode(adviser.kernel()),
            "wanted_mbps",
            errand.request().wantedBitsPerSecond().orElse(0) / 1e6);
    RpcClient.Reply reply =
        rpc.call(server, errand.token(), LOOK_UP_LIMIT, "enable.getNetInfo", options);
    PathKey dialled =
        new PathKey(reply.local().getAddress(), reply.remote().getAddress(), guessed.direction());
    PathKey path = server.equals(errand.peer()) ? dialled : guessed;
    Struct answer = Struct.of(reply.value());
    NetInfo known = AdviceCodec.netInfo(answer);
    Estimate estimate = fresh.withPeer(SampleCodec.kernel(answer));
    if (known.advice().source() == Source.OVERRIDE
        || (!refresh
            && known.advice().windowBytes().isPresent()
            && known.advice().age().compareTo(errand.maxAge()) <= 0)) {
      return adopt(known, server, path, estimate);
    }
    estimate =
        estimate.with(
            figures(known.advice()).build(), clock.millis() - known.advice().age().toMillis());
    Measurement result =
        run(new BottleneckProbe(), path, dialled, OptionalInt.of(server.port()), estimate);
    return new Finding(
        path,
        estimate.with(result, clock.millis()),
        Source.SERVER,
        remarkOn(result),
        known.results());
  }

  private Finding askOwnSite(SiteServer server, PathKey path, Estimate fresh, boolean refresh)
      throws IOException, InterruptedException {
    // A server answers as if the named host had asked, so the direction is that host's.
    Map<String, Object> options =
        Map.of(
            "host",
            path.remote().getHostAddress(),
            "direction",
            Struct.nameOf(path.direction().reversed()),
            "refresh",
            refresh);
    RpcClient.Reply reply =
        rpc.call(server.address(), server.token(), MEASURE_LIMIT, "enable.getNetInfo", options);
    return adopt(AdviceCodec.netInfo(Struct.of(reply.value())), server.address(), path, fresh);
  }

  private Finding adopt(NetInfo known, HostPort server, PathKey path, Estimate estimate) {
    Advice advice = known.advice();
    if (advice.source() == Source.OVERRIDE && adviser.overrideFor(path.remote()) == null) {
      // Not cached: it is no measurement, and its operator may change it.
      return new Finding(path, estimate, Source.OVERRIDE, "", known.results(), advice);
    }
    long measuredMillis = clock.millis() - advice.age().toMillis();
    Measurement figures = figures(advice).note("from " + server).build();
    cache.add(Sample.at(measuredMillis, path, figures, estimate.peer()));
    String remark =
        "says the Enable server "
            + server
            + advice.aggregate().map(name -> ", where it shares " + name).orElse("");
    Source source = advice.source() == Source.AGGREGATE ? Source.AGGREGATE : Source.SERVER;
    return new Finding(
        path, estimate.with(figures, measuredMillis), source, remark, known.results());
  }

  private static Measurement.Builder figures(Advice advice) {
    Measurement.Builder figures = Measurement.builder(SERVER);
    advice.rtt().ifPresent(figures::rtt);
    advice.bottleneckBitsPerSecond().ifPresent(figures::bottleneckBitsPerSecond);
    advice.throughputBitsPerSecond().ifPresent(figures::throughputBitsPerSecond);
    advice.lossRate().ifPresent(figures::lossRate);
    return figures;
  }

  private Finding measureAlone(Errand errand, PathKey path, Estimate fresh, String trouble)
      throws InterruptedException {
    Measurement ping = ping(errand, path, fresh);
    if (ping.rtt().isEmpty()) {
      return new Finding(
          path,
          cache.table().estimate(path),
          Source.CACHE,
          trouble + "; " + ping.note(),
          List.of());
    }
    Estimate estimate = fresh.with(ping, clock.millis());
    Measurement result = run(new BottleneckProbe(), path, path, OptionalInt.empty(), estimate);
    return new Finding(
        path,
        estimate.with(result, clock.millis()),
        Source.MEASURED,
        remarkOn(result) + "; " + trouble,
        List.of());
  }

  private static String remarkOn(Measurement bottleneck) {
    return (bottleneck.bottleneckBitsPerSecond().isPresent() ? "measured just now by " : "")
        + bottleneck.note();
  }

  private Measurement ping(Errand errand, PathKey path, Estimate known)
      throws InterruptedException {
    return run(new PingProbe(), path, path, OptionalInt.of(errand.peer().port()), known);
  }

  /** Tests the path {@code tested}, and caches the result as that of {@code path}. */
  private Measurement run(
      Probe probe, PathKey path, PathKey tested, OptionalInt port, Estimate known)
      throws InterruptedException {
    int slots = probe.loadsPath() ? 1 : 0;
    bandwidthSlot.acquire(slots);
    long startNanos = System.nanoTime();
    AtomicLong spentBytes = new AtomicLong();
    Measurement result;
    try {
      result =
          probe.run(
              new PathTarget(
                  tested, port, known.knownRtt(), ALLOWANCE_BYTES, spentBytes, network, true));
      cache.add(Sample.at(clock.millis(), path, result, known.peer()));
    } catch (IOException e) {
      result = Measurement.builder(probe.name()).note(Futures.describe(e)).build();
    } finally {
      bandwidthSlot.release(slots);
    }
    meters.probed(result, System.nanoTime() - startNanos, spentBytes.get());
    return result;
  }

  @Override
  public void close() {
    network.close();
  }
}
