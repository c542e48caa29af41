package org.enablegrid.internal.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.enablegrid.testing.Fixtures.LOOPBACK;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.net.Listener;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.probe.BottleneckProbe;
import org.enablegrid.internal.probe.PathTarget;
import org.enablegrid.internal.train.Trains.Outcome;
import org.enablegrid.model.Direction;
import org.junit.jupiter.api.Test;

/** The bottleneck probe against a server that gives one scripted answer to each connection. */
class RedialTest {
  private static Message found(Outcome outcome, long rttMillis, long rate) {
    return Message.of(new Trains.Result(outcome, rttMillis * 1_000_000, rate));
  }

  private static long rateAfter(Message... script) throws Exception {
    Queue<Message> answers = new ConcurrentLinkedQueue<>(List.of(script));
    try (Network network = new Network("test", false);
        Listener listener = new Listener(network, null)) {
      listener.onPrefix(
          ProbeLink.MAGIC,
          channel -> {
            ProbeLink link = new ProbeLink(PeerTest.TIME_LIMIT);
            channel.pipeline().addLast(link);
            link.send(answers.remove());
          });
      int port = listener.bind(new InetSocketAddress(LOOPBACK, 0)).getPort();
      PathKey path = new PathKey(LOOPBACK, LOOPBACK, Direction.RECEIVE);
      PathTarget target =
          new PathTarget(
              path,
              OptionalInt.of(port),
              Optional.empty(),
              1 << 20,
              new AtomicLong(),
              network,
              true);
      return new BottleneckProbe().run(target).bottleneckBitsPerSecond().orElseThrow();
    }
  }

  @Test
  void anUncheckedRateIsMeasuredAgainAndTheHigherKept() throws Exception {
    Message unchecked = found(Outcome.UNCHECKED, 20, 225);

    assertThat(rateAfter(unchecked, found(Outcome.TIMED, 20, 300))).isEqualTo(300);
    assertThat(rateAfter(unchecked, found(Outcome.LOSS, 20, 0))).isEqualTo(225);
    assertThat(rateAfter(unchecked, Message.of(Message.Type.BUSY, 1))).isEqualTo(225);
  }

  @Test
  void aCheckedRateOrALongPathGetsOneConnection() throws Exception {
    Message higher = found(Outcome.TIMED, 20, 300);

    assertThat(rateAfter(found(Outcome.TIMED, 20, 225), higher)).isEqualTo(225);
    assertThat(rateAfter(found(Outcome.UNCHECKED, 300, 225), higher)).isEqualTo(225);
  }
}
