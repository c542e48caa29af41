package org.enablegrid.internal.service;

import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.Sample;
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

  private final AdviceService service;
  private final ExecutorService sessions =
      new ThreadPoolExecutor(
          0,
          MAX_SESSIONS,
          1,
          TimeUnit.MINUTES,
          new java.util.concurrent.SynchronousQueue<>(),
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
    long now = service.nowMillis();
    // Checked before a thread is spent, so that strangers cannot tie them up.
    if (service.gate().objection(caller, service.settings(), now) != null) {
      PeerTest.decline(link, false);
    } else if (!service.gate().admitTest(caller, now)
        || !trySession(() -> serve(link, local, caller))) {
      PeerTest.decline(link, true);
    } else {
      return;
    }
    channel.eventLoop().schedule(link::close, 1, TimeUnit.SECONDS);
  }

  /** Runs blocking probe work on a session's thread, and returns whether one was free. */
  boolean trySession(Runnable session) {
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
      long allowanceBytes =
          service.scheduler().takeSlot(request.patient() ? PATIENCE : Duration.ZERO);
      if (allowanceBytes == 0) {
        PeerTest.decline(link, true);
        return;
      }
      try {
        Measurement result = PeerTest.accept(link, request, allowanceBytes);
        service.record(
            Sample.at(
                service.nowMillis(),
                new PathKey(local, caller, request.direction().reversed()),
                result,
                null));
      } finally {
        service.scheduler().releaseSlot(link.movedBytes());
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
