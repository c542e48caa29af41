package org.enablegrid.transfer.internal.remote.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** One running {@code ssh}. It asks its questions on the terminal; what it complains of is kept. */
final class SshProcess {
  /** Any other status is the remote command's. */
  private static final int SSH_FAILED = 255;

  private static final int MAX_LINE_BYTES = 16_384;
  private static final int KEPT_COMPLAINTS = 2;
  private static final int PATIENCE_SECONDS = 5;
  private static final Pattern REFUSED =
      Pattern.compile("Permission denied|Host key verification failed|uthentication fail");

  private final Process process;
  private final String server;
  private final ArrayDeque<String> complaints = new ArrayDeque<>();
  private final CompletableFuture<Boolean> drained;

  SshProcess(Process process, String server) {
    this.process = process;
    this.server = server;
    this.drained = inBackground(this::drainErrors);
  }

  /** Runs a task that may block for as long as ssh lives, or a person takes to type. */
  static <T> CompletableFuture<T> inBackground(DiskPool.Task<T> task) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                result.complete(task.run());
              } catch (IOException | RuntimeException | Error e) {
                result.completeExceptionally(e);
              }
            },
            "enable-ssh");
    thread.setDaemon(true);
    thread.start();
    return result;
  }

  InputStream input() {
    return process.getInputStream();
  }

  OutputStream output() {
    return process.getOutputStream();
  }

  /** Null at the end. A very long line comes in pieces. */
  @Nullable String readLine() throws IOException {
    return readLine(input());
  }

  static @Nullable String readLine(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int b = in.read(); b != '\n'; b = in.read()) {
      if (b < 0) {
        return line.size() == 0 ? null : line.toString(UTF_8);
      }
      line.write(b);
      if (line.size() == MAX_LINE_BYTES) {
        break;
      }
    }
    return line.toString(UTF_8);
  }

  private boolean drainErrors() throws IOException {
    InputStream errors = process.getErrorStream();
    for (String line = readLine(errors); line != null; line = readLine(errors)) {
      complain(line.strip());
    }
    return true;
  }

  private synchronized void complain(String line) {
    if (!line.isEmpty()) {
      complaints.add(
          FilePath.escape(line.substring(0, Math.min(200, line.length())).getBytes(UTF_8)));
    }
    if (complaints.size() > KEPT_COMPLAINTS) {
      complaints.remove();
    }
  }

  /** Its last words. */
  synchronized String complaints() {
    return complaints.isEmpty() ? "it ended without a word" : String.join(" ", complaints);
  }

  /** Once its output has ended: whether ssh itself failed, not what it ran. Blocks briefly. */
  boolean failedItself() {
    // A shared connection's master can hold the error stream open.
    CompletableFuture.allOf(process.onExit(), drained.copy().completeOnTimeout(false, 1, SECONDS))
        .exceptionally(unreadable -> null)
        .completeOnTimeout(null, PATIENCE_SECONDS, SECONDS)
        .join();
    return process.isAlive() || process.exitValue() == SSH_FAILED;
  }

  /** Why its output has ended. Blocks briefly. */
  TransferException failure() {
    boolean refused = failedItself() && REFUSED.matcher(complaints()).find();
    return new TransferException(
        refused ? TransferException.Code.UNAUTHENTICATED : TransferException.Code.UNREACHABLE,
        "ssh failed for " + server + " (" + complaints() + "); check that plain ssh logs in there");
  }

  boolean hasEnded() {
    return !process.isAlive();
  }

  /** Ends its input, and so the program at the other end. Never fails. */
  CompletableFuture<Void> finish() {
    inBackground(
        () -> {
          output().close();
          return true;
        });
    return process
        .onExit()
        .completeOnTimeout(process, PATIENCE_SECONDS, SECONDS)
        .thenRun(this::kill);
  }

  /** {@code Process.destroy} would close the pipes, and wait for whoever is writing to them. */
  void kill() {
    process.toHandle().destroy();
  }
}
