package org.enablegrid;

import java.util.Arrays;
import java.util.List;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Source;
import org.enablegrid.testing.Fixtures;

/** Times {@link Enable#advise} for a path that the cache knows. */
public final class CachedAnswerBenchmark {
  private static final int CALLS = 2000;

  private CachedAnswerBenchmark() {}

  public static void main(String[] arguments) {
    try (Enable enable = Enable.create()) {
      enable.report(Fixtures.transfer(Fixtures.LOOPBACK, Fixtures.LOOPBACK, Direction.RECEIVE, 45));
      for (String host : List.of("127.0.0.1", "localhost")) {
        long[] nanos = new long[CALLS];
        for (int i = 0; i < CALLS; i++) {
          long start = System.nanoTime();
          Source source = enable.advise(host).source();
          nanos[i] = System.nanoTime() - start;
          if (source != Source.CACHE) {
            throw new IllegalStateException("the answer came from " + source);
          }
        }
        Arrays.sort(nanos);
        System.out.printf(
            "%s: median %d us, 95th percentile %d us%n",
            host, nanos[CALLS / 2] / 1000, nanos[CALLS * 95 / 100] / 1000);
      }
    }
  }
}
