package org.enablegrid.transfer.internal.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Collects the samples of one trial, and sums them up. */
public final class FlowSeries {
  /**
   * The streams at one moment. Counters and waits are totals over all of them since the start.
   *
   * @param lostBytes sent again, less what the receiver said it had already
   * @param dryStreams those with nothing left to send
   * @param repairing whether data has arrived behind a gap, which blurs {@code deliveredBytes}
   * @param rttMicros the shortest smoothed round trip
   * @param peerWindowBytes the largest of any stream, as is {@code inFlightBytes}
   */
  public record Sample(
      long atMicros,
      int streams,
      int dryStreams,
      boolean repairing,
      long deliveredBytes,
      long lostBytes,
      long receiveWindowMicros,
      long sendBufferMicros,
      int rttMicros,
      int minRttMicros,
      long peerWindowBytes,
      long inFlightBytes) {}

  private static final double RISE = 1.2;

  /** Acknowledgements come in bursts of up to 64 KiB, which a shorter span would take for speed. */
  private static final long PEAK_BYTES = 1 << 20;

  private static final long PEAK_MICROS = 100_000;

  private final List<Sample> samples = new ArrayList<>();

  public void add(Sample sample) {
    samples.add(sample);
  }

  /** Needs at least one sample. */
  public Flow sum(Flow.Handshake handshake) {
    int end = samples.size() - 1;
    int middle = end / 2;
    int quarter = (middle + end) / 2;
    Sample from = samples.get(middle);
    Sample to = samples.get(end);
    List<Integer> onsets = lossOnsets();
    QueueSeries queues = new QueueSeries(samples);
    long lostBytes = Math.max(0, to.lostBytes - from.lostBytes);
    return new Flow(
        bytesPerSecond(middle, end),
        peakBytesPerSecond(Math.max(PEAK_MICROS, to.minRttMicros)),
        bytesPerSecond(quarter, end) > RISE * bytesPerSecond(middle, quarter),
        to.streams,
        handshake,
        waits(samples.subList(middle, end + 1)),
        new Flow.Delay(
            to.minRttMicros,
            queues.deepestMicros(),
            median(onsets.stream().mapToInt(queues::microsAround))),
        new Flow.Losses(
            onsets.size(),
            (int) onsets.stream().filter(i -> i > middle && !queues.followsPause(i)).count(),
            share(lostBytes, to.deliveredBytes - from.deliveredBytes + lostBytes)));
  }

  private long bytesPerSecond(int first, int last) {
    Sample from = samples.get(first);
    Sample to = samples.get(last);
    long bytes = Math.max(0, to.deliveredBytes - from.deliveredBytes);
    return (long) (1e6 * bytes / Math.max(1, to.atMicros - from.atMicros));
  }

  private long peakBytesPerSecond(long spanMicros) {
    long peak = 0;
    int last = 0;
    for (int first = 0; first < samples.size(); first++) {
      Sample from = samples.get(first);
      while (last < samples.size()
          && (samples.get(last).atMicros - from.atMicros < spanMicros
              || samples.get(last).deliveredBytes - from.deliveredBytes < PEAK_BYTES)) {
        last++;
      }
      // What a repair or a pause held back is acknowledged in one leap.
      boolean paused = first > 0 && samples.get(first - 1).deliveredBytes == from.deliveredBytes;
      if (last < samples.size() && !from.repairing && !paused) {
        peak = Math.max(peak, bytesPerSecond(first, last));
      }
    }
    return peak;
  }

  private static Flow.Waits waits(List<Sample> steady) {
    Sample from = steady.get(0);
    Sample to = steady.get(steady.size() - 1);
    long streamSamples = steady.stream().mapToLong(Sample::streams).sum();
    long streamMicros = (to.atMicros - from.atMicros) * streamSamples / steady.size();
    return new Flow.Waits(
        share(to.receiveWindowMicros - from.receiveWindowMicros, streamMicros),
        share(to.sendBufferMicros - from.sendBufferMicros, streamMicros),
        share(steady.stream().mapToLong(Sample::dryStreams).sum(), streamSamples),
        steady.stream().mapToLong(Sample::peerWindowBytes).max().orElse(0),
        steady.stream().mapToLong(Sample::inFlightBytes).max().orElse(0));
  }

  /** The samples that first show a loss, at most one for each round trip. */
  private List<Integer> lossOnsets() {
    List<Integer> onsets = new ArrayList<>();
    long quietFromMicros = Long.MIN_VALUE;
    for (int i = 1; i < samples.size(); i++) {
      Sample now = samples.get(i);
      if (now.lostBytes > samples.get(i - 1).lostBytes && now.atMicros >= quietFromMicros) {
        onsets.add(i);
        quietFromMicros = now.atMicros + now.rttMicros;
      }
    }
    return onsets;
  }

  private static int median(IntStream values) {
    int[] sorted = values.sorted().toArray();
    return sorted.length == 0 ? 0 : sorted[sorted.length / 2];
  }

  private static double share(long part, long whole) {
    return whole <= 0 ? 0 : Math.max(0, Math.min(1, (double) part / whole));
  }
}
