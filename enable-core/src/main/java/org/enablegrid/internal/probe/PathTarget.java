package org.enablegrid.internal.probe;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.train.PeerTest;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.Probe;

/**
 * The target of one test. Beyond the public view, it lends the built-in probes their host's event
 * loops.
 *
 * @param patient whether to wait for a peer that is busy
 */
public record PathTarget(
    PathKey path,
    OptionalInt port,
    Optional<Duration> rtt,
    long allowanceBytes,
    AtomicLong spentBytes,
    Network network,
    boolean patient)
    implements Probe.Target {
  @Override
  public InetAddress local() {
    return path.local();
  }

  @Override
  public InetAddress remote() {
    return path.remote();
  }

  @Override
  public Direction direction() {
    return path.direction();
  }

  @Override
  public void spend(long bytes) {
    spentBytes.addAndGet(bytes);
  }

  /** Runs a test with the Enable server on the target, or throws if there is none. */
  static Measurement testWithPeer(Probe.Target target, Direction direction, boolean stream)
      throws IOException, InterruptedException {
    if (target.port().isEmpty() || !(target instanceof PathTarget own)) {
      throw new IOException("the host is not known to run an Enable server");
    }
    InetSocketAddress server = new InetSocketAddress(own.remote(), own.port.getAsInt());
    return PeerTest.dial(
        own.network,
        server,
        new PeerTest.Request(direction, stream, own.patient),
        own.allowanceBytes,
        own::spend);
  }
}
