package org.enablegrid.transfer.internal.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.StringTokenizer;

/** How busy this host's processors are, from /proc/stat; 0 where there is none. */
public final class HostLoad {
  private static final long REFRESH_NANOS = 200_000_000;
  private static final int IDLE_COLUMN = 4;
  private static final int IO_WAIT_COLUMN = 5;
  private static final int LAST_COLUMN = 8;

  private long readAtNanos;
  private long totalTicks;
  private long idleTicks;
  private double busy;

  public double busy(long nowNanos) {
    if (totalTicks == 0 || nowNanos - readAtNanos >= REFRESH_NANOS) {
      readAtNanos = nowNanos;
      refresh();
    }
    return busy;
  }

  private void refresh() {
    long total = 1;
    long idle = 1;
    try (BufferedReader stat =
        new BufferedReader(
            new InputStreamReader(new FileInputStream("/proc/stat"), US_ASCII), 256)) {
      StringTokenizer columns = new StringTokenizer(stat.readLine().substring("cpu".length()));
      for (int column = 1; column <= LAST_COLUMN; column++) {
        long ticks = Long.parseLong(columns.nextToken());
        total += ticks;
        idle += column == IDLE_COLUMN || column == IO_WAIT_COLUMN ? ticks : 0;
      }
    } catch (IOException | RuntimeException unavailable) {
      total = 1;
    }
    busy =
        totalTicks > 0 && total > totalTicks
            ? 1 - (double) (idle - idleTicks) / (total - totalTicks)
            : 0;
    totalTicks = total;
    idleTicks = idle;
  }
}
