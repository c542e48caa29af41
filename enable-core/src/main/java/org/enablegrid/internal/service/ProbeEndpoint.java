package org.enablegrid.internal.service;

import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.internal.probe.BottleneckProbe;
import org.enablegrid.internal.train.PeerTest;
import org.enablegrid.internal.train.ProbeLink;
import org.enablegrid.internal.util.DaemonThreads;
import org.enablegrid.model.Measurement;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the tests that clients and other servers dial in for. */
final class ProbeEndpoint implements Consumer<Channel>, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ProbeEndpoint.class);
  private static final int MAX_SESSIONS = 64;
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  private interface BandwidthTest {
    Measurement run(long allowanceBytes) throws IOException, InterruptedException;
  }

  private final AdviceService service;
  private final ExecutorService sessions =
      new ThreadPoolExecutor(
          0,
          MAX_SESSIONS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          new DaemonThreads("enable-peer"));

  ProbeEndpoint(AdviceService service) {
    this.service = service;
  }

  @Override
  public void accept(Channel channel) {
    InetAddress local = ((InetSocketAddress) channel.localAddress()).getAddress();
    InetAddress caller = ((InetSocketAddress) channel.remoteAddress()).getAddress();
    ProbeLink link = new ProbeLink(PeerTest.TIME_LIMIT);
    channel.pipeline().addLast(link);
    long nowMillis = service.nowMillis();
    // Checked before a thread is spent, so that strangers cannot tie them up.
    if (service.gate().objection(caller, service.settings(), nowMillis) != null) {
      PeerTest.decline(link, false);
    } else if (!service.gate().admitTest(caller, nowMillis)
        || !trySession(() -> serve(link, local, caller))) {
      PeerTest.decline(link, true);
    } else {
      return;
    }
    channel.eventLoop().schedule(link::close, 1, TimeUnit.SECONDS);
  }

  /** Measures the path to a caller within the response to its call. Never fails. */
  CompletableFuture<Void> measureWithin(PaddedReply reply, PathKey path) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    boolean started =
        trySession(
            () -> {
              try {
                runInSlot(PATIENCE, path, reply::measure, reply::sentBytes);
              } catch (IOException e) {
                LOG.debug("A test of {} failed", path.remote(), e);
              } catch (InterruptedException closing) {
                Thread.currentThread().interrupt();
              } finally {
                done.complete(null);
              }
            });
    return started ? done : CompletableFuture.completedFuture(null);
  }

  /** Runs and records a test as the one bandwidth test, and returns whether it got its turn. */
  private boolean runInSlot(
      Duration patience, PathKey path, BandwidthTest test, LongSupplier spentBytes)
      throws IOException, InterruptedException {
    long allowanceBytes = service.scheduler().takeSlot(patience);
    if (allowanceBytes == 0) {
      return false;
    }
    long startNanos = System.nanoTime();
    Measurement result = Measurement.builder(BottleneckProbe.NAME).build();
    try {
      result = test.run(allowanceBytes);
      service.record(Sample.at(service.nowMillis(), path, result, null));
      return true;
    } finally {
      service.meters().probed(result, System.nanoTime() - startNanos, spentBytes.getAsLong());
      service.scheduler().releaseSlot(spentBytes.getAsLong());
    }
  }

  private boolean trySession(Runnable session) {
    try {
      sessions.execute(session);
      return true;
    } catch (RejectedExecutionException full) {
      return false;
    }
  }

  private void serve(ProbeLink link, InetAddress local, InetAddress caller) {
    try (link) {
      PeerTest.Request request = PeerTest.greet(link);
      PathKey path = new PathKey(local, caller, request.direction().reversed());
      if (!runInSlot(
          request.patient() ? PATIENCE : Duration.ZERO,
          path,
          allowanceBytes -> PeerTest.accept(link, request, allowanceBytes),
          link::movedBytes)) {
        PeerTest.decline(link, true);
      }
    } catch (IOException e) {
      LOG.debug("A test with {} failed", caller, e);
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    DaemonThreads.stop(sessions);
  }
}
