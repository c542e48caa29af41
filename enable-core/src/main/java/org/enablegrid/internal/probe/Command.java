package org.enablegrid.internal.probe;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a system tool, without a shell, in the C locale. Its output must fit in a pipe. */
final class Command {
  /** What a tool printed, errors included, and how it exited. */
  record Output(int status, String text) {}

  private Command() {}

  /** A tool that outlasts the limit is killed, and what it has printed is returned. */
  static Output run(List<String> arguments, Duration limit)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(arguments).redirectErrorStream(true);
    builder.environment().put("LC_ALL", "C");
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new IOException(arguments.get(0) + " cannot be run; install it to use this test", e);
    }
    try {
      if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
        // Unlike the process's own method, this leaves its output readable.
        process.toHandle().destroyForcibly();
      }
      int status = process.waitFor();
      return new Output(
          status, new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
    } finally {
      process.destroyForcibly();
    }
  }
}
