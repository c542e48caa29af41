package org.enablegrid.transfer.cli;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lets a command end in good order on Ctrl-C or SIGTERM, with its own exit code. */
final class Interruption {
  /** Long enough to flush what has arrived; a command that hangs must not outlive the signal. */
  private static final long PATIENCE_SECONDS = 30;

  private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
  private @Nullable Runnable stop;
  private volatile Duration drainTime = Duration.ZERO;
  private boolean requested;

  /** Says how to stop what is running now. A command that never calls this is simply ended. */
  synchronized void onRequest(Runnable stop) {
    this.stop = stop;
    if (requested) {
      stop.run();
    }
  }

  /** Gives the command this much longer to end. */
  void allowDraining(Duration time) {
    drainTime = time;
  }

  synchronized boolean isRequested() {
    return requested;
  }

  /** Asks the command to stop, and returns whether it listens. */
  synchronized boolean request() {
    requested = true;
    if (stop != null) {
      stop.run();
    }
    return stop != null;
  }

  void commandEnded(int code) {
    exitCode.complete(code);
  }

  Thread shutdownHook() {
    return new Thread(this::stopAndWait, "egrid-shutdown");
  }

  private void stopAndWait() {
    if (!exitCode.isDone() && request()) {
      exitCode.completeOnTimeout(
          ExitCode.FAILED, PATIENCE_SECONDS + drainTime.toSeconds(), TimeUnit.SECONDS);
      Runtime.getRuntime().halt(exitCode.join());
    }
  }
}
