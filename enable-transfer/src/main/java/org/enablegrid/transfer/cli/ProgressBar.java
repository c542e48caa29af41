package org.enablegrid.transfer.cli;

import java.util.Locale;
import org.enablegrid.transfer.model.Progress;

/**
 * Draws a transfer's progress as one line. The bar counts all that is done, but the rate counts
 * only what moves, so skipped and resumed files do not flatter it or the time left.
 */
final class ProgressBar {
  private static final int BAR_CHARS = 16;

  /** A sample's weight falls by e in this time: steady to read, yet a stall soon shows. */
  private static final double SMOOTHING_SECONDS = 2;

  private static final long MAX_SECONDS_LEFT = 100 * 3600;

  private double seconds;
  private long bytesMoved;
  private double recentSeconds;
  private double recentBytes;

  String render(Progress progress) {
    double rate = updateRate(progress);
    String done = Format.bytes(progress.bytesDone());
    String speed = Format.byteRate(rate);
    if (!progress.listed() && progress.filesFound() == 0) {
      return "Starting...";
    } else if (!progress.listed()) {
      String found = Format.count(progress.filesFound(), "file");
      return done
          + " of "
          + Format.bytes(progress.bytesFound())
          + " so far  "
          + speed
          + "  listing: "
          + found;
    }
    long filesEnded = progress.filesCopied() + progress.filesSkipped() + progress.filesFailed();
    double fraction =
        progress.bytesFound() > 0
            ? (double) progress.bytesDone() / progress.bytesFound()
            : (double) filesEnded / Math.max(1, progress.filesFound());
    int percent = (int) Math.min(100, 100 * fraction);
    int filled = percent * BAR_CHARS / 100;
    return String.format(
        Locale.ROOT,
        "%3d%% [%s] %7s of %s %9s  %s left%s",
        percent,
        "#".repeat(filled) + "-".repeat(BAR_CHARS - filled),
        done,
        Format.bytes(progress.bytesFound()),
        speed,
        timeLeft(progress.bytesFound() - progress.bytesDone(), rate),
        progress.filesFound() > 1 ? "  " + filesEnded + "/" + progress.filesFound() : "");
  }

  private double updateRate(Progress progress) {
    double now = progress.elapsed().toNanos() / 1e9;
    // The wait for the first byte says nothing of the rate.
    if (progress.bytesMoved() > 0) {
      double decay = Math.exp((seconds - now) / SMOOTHING_SECONDS);
      recentSeconds = recentSeconds * decay + (now - seconds);
      recentBytes = recentBytes * decay + (double) (progress.bytesMoved() - bytesMoved);
    }
    seconds = now;
    bytesMoved = progress.bytesMoved();
    return recentSeconds > 0 ? recentBytes / recentSeconds : 0;
  }

  private static String timeLeft(long bytesLeft, double bytesPerSecond) {
    if (bytesLeft > bytesPerSecond * MAX_SECONDS_LEFT) {
      return "-:--";
    }
    long left = bytesLeft <= 0 ? 0 : (long) Math.ceil(bytesLeft / bytesPerSecond);
    return left < 3600
        ? String.format(Locale.ROOT, "%d:%02d", left / 60, left % 60)
        : String.format(Locale.ROOT, "%d:%02d:%02d", left / 3600, left / 60 % 60, left % 60);
  }
}
