package org.enablegrid.internal.train;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.enablegrid.internal.net.Connected;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.util.Futures;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;

/**
 * One test between this host and an Enable server, from either end. The dialling end opens the only
 * connection, so NAT is no obstacle; both ends learn the result.
 */
public final class PeerTest {
  /** Bounds how long a slow or hostile peer can hold the one bandwidth slot. */
  public static final Duration TIME_LIMIT = Duration.ofSeconds(20);

  public static final String TRAINS = "bottleneck";
  public static final String STREAM = "throughput";

  static final long MAX_TRAINS_BYTES = 12 << 20;

  private static final int VERSION = 1;

  /** For a stream's rounds, where nothing better is known. */
  private static final long ASSUMED_RTT_NANOS = 100_000_000;

  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(2);

  /**
   * What the dialling end wants.
   *
   * @param direction as the dialling end sees it
   * @param stream a throughput test rather than trains
   * @param patient whether to wait for a busy server. Servers do not, lest two wait for each other
   */
  public record Request(Direction direction, boolean stream, boolean patient) {
    long flags() {
      return (direction == Direction.SEND ? 1 : 0) | (stream ? 2 : 0) | (patient ? 4 : 0);
    }
  }

  private PeerTest() {}

  /** Dials a server and runs a test, then tells {@code spent} the traffic, even after a failure. */
  public static Measurement dial(
      Network network,
      InetSocketAddress server,
      Request request,
      long allowanceBytes,
      LongConsumer spent)
      throws IOException, InterruptedException {
    try (ProbeLink link = new ProbeLink(TIME_LIMIT)) {
      try {
        Connected connected =
            Futures.await(
                network.connect(server, CONNECT_LIMIT, channel -> prepare(channel, request), link));
        connected.channel().write(Unpooled.copyInt(ProbeLink.MAGIC));
        link.send(new Message(Message.Type.HELLO, VERSION, request.flags(), 0));
        Message answer = link.receive();
        if (answer.type() == Message.Type.BUSY) {
          throw new PeerBusyException();
        }
        if (answer.type() == Message.Type.REFUSED) {
          throw new IOException(
              answer.first() == VERSION
                  ? "the Enable server declines to be probed from here"
                  : "the Enable server speaks probe version "
                      + answer.first()
                      + ", not "
                      + VERSION);
        }
        if (!request.stream() && request.direction() == Direction.RECEIVE) {
          return answer.toResult().toMeasurement();
        }
        long allowed = Math.min(allowanceBytes, answer.expect(Message.Type.GO).first());
        return run(link, request, request.direction(), allowed, connected.connectNanos());
      } finally {
        spent.accept(link.movedBytes());
      }
    }
  }

  /** Returns whether a result is empty only by bad luck. */
  public static boolean isWorthRepeating(Measurement result) {
    return result.note().equals(Trains.Outcome.LOSS.note());
  }

  /** Returns whether a loss stopped the trains that would have checked a result's rate. */
  public static boolean isUnchecked(Measurement result) {
    return result.note().equals(Trains.Outcome.UNCHECKED.note());
  }

  /** Returns whether a result is empty because of the sender, so that the other way may work. */
  public static boolean blamesSender(Measurement result) {
    return result.note().equals(Trains.Outcome.UNTIMED.note());
  }

  /** Reads what a caller wants. One of another version is told ours, and this throws. */
  public static Request greet(ProbeLink link) throws IOException, InterruptedException {
    Message hello = link.receive().expect(Message.Type.HELLO);
    if (hello.first() != VERSION) {
      decline(link, false);
      throw new IOException(
          "the caller speaks probe version " + hello.first() + ", not " + VERSION);
    }
    long flags = hello.second();
    return new Request(
        (flags & 1) != 0 ? Direction.SEND : Direction.RECEIVE, (flags & 2) != 0, (flags & 4) != 0);
  }

  /** Turns a caller away, for now or for good. */
  public static void decline(ProbeLink link, boolean forNow) {
    link.send(Message.of(forNow ? Message.Type.BUSY : Message.Type.REFUSED, VERSION));
  }

  /** Runs the test that a caller asked for. */
  public static Measurement accept(ProbeLink link, Request request, long allowanceBytes)
      throws IOException, InterruptedException {
    // Trains need an idle connection, so a caller that is to receive them gets no other answer.
    if (request.stream() || request.direction() == Direction.SEND) {
      prepare(link.channel(), request);

      link.send(Message.of(Message.Type.GO, allowanceBytes));
    }
    return run(link, request, request.direction().reversed(), allowanceBytes, ASSUMED_RTT_NANOS);
  }

  private static void prepare(Channel channel, Request request) {
    if (request.stream()) {
      TimedStream.prepare(channel);
    } else {
      Trains.prepare(channel);
    }
  }

  private static Measurement run(
      ProbeLink link, Request request, Direction direction, long allowanceBytes, long rttNanos)
      throws IOException, InterruptedException {
    if (request.stream()) {
      return direction == Direction.SEND
          ? TimedStream.send(link, allowanceBytes)
          : TimedStream.receive(link, allowanceBytes, rttNanos);
    }
    if (direction == Direction.RECEIVE) {
      return link.receive().toResult().toMeasurement();
    }
    Trains.Result result =
        Trains.send(link.channel(), link::sendTrain, Math.min(MAX_TRAINS_BYTES, allowanceBytes));
    link.send(Message.of(result)).await(link.remainingNanos(), TimeUnit.NANOSECONDS);
    return result.toMeasurement();
  }
}
