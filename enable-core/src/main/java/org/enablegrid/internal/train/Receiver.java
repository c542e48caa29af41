package org.enablegrid.internal.train;

import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** The end of a test that asks for traffic, times it, and tells the other end the result. */
final class Receiver {
  private static final long LAST_WORD_NANOS = 2_000_000_000;

  private Receiver() {}

  /** Runs the test, given a first upper bound on the RTT. */
  static Message run(ProbeLink link, boolean stream, long allowanceBytes, long rttNanos)
      throws IOException, InterruptedException {
    long rtt = Math.min(rttNanos, Trains.minRttNanos(link.channel()));
    Message result =
        stream ? timeStream(link, allowanceBytes, rtt) : timeTrains(link, allowanceBytes, rtt);
    link.channel().writeAndFlush(result.toBytes()).await(LAST_WORD_NANOS, TimeUnit.NANOSECONDS);
    if (stream) {
      // Closing on unread data would reset the connection, and might lose the result.
      link.channel().closeFuture().await(LAST_WORD_NANOS, TimeUnit.NANOSECONDS);
    }
    return result;
  }

  private static Message timeTrains(ProbeLink link, long allowanceBytes, long firstRttNanos)
      throws IOException, InterruptedException {
    TrainGauge gauge = new TrainGauge(Trains.segmentBytes(link.channel()));
    long rtt = firstRttNanos;
    long started = System.nanoTime();
    do {
      Arrivals arrivals = link.expectTrain(gauge.nextBytes());
      long asked = System.nanoTime();
      link.send(new Message(Message.Type.SEND_TRAIN, gauge.nextBytes(), 0));
      long pacing = link.receive().expect(Message.Type.TRAIN).first();
      rtt = Math.min(rtt, Math.min(link.leaderNanos() - asked, Trains.minRttNanos(link.channel())));
      if (pacing < 0) {
        break;
      }
      gauge.add(arrivals, rtt, pacing);
    } while (!gauge.isDone()
        && System.nanoTime() - started < Trains.budgetNanos(rtt)
        && link.movedBytes() < allowanceBytes);
    return new Message(Message.Type.RESULT, rtt, gauge.bitsPerSecond());
  }

  private static Message timeStream(ProbeLink link, long allowanceBytes, long rttNanos)
      throws InterruptedException {
    link.expectStream();
    SlowStartWatch watch = new SlowStartWatch(rttNanos, System.nanoTime());
    link.send(new Message(Message.Type.SEND_STREAM, 0, 0));
    while (!watch.isDone()
        && link.channel().isActive()
        && link.remainingNanos() > LAST_WORD_NANOS) {
      TimeUnit.NANOSECONDS.sleep(watch.roundNanos());
      watch.add(System.nanoTime(), link.movedBytes());
      if (link.movedBytes() >= allowanceBytes) {
        break;
      }
    }
    return new Message(Message.Type.RESULT, rttNanos, watch.bitsPerSecond());
  }
}
