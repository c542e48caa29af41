package org.enablegrid.transfer.cli;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** The three standard streams. Results go to output; progress and errors go to the error stream. */
final class Console {
  private static final String ERASE_LINE = "\r\033[K";
  private static final String WRAP_OFF = "\033[?7l";
  private static final String WRAP_ON = "\033[?7h";

  private final InputStream in;
  private final OutputStream out;
  private final OutputStream data;
  private final PrintStream err;
  private final boolean terminal;
  private @Nullable JsonOutput json;
  private @Nullable IOException outputFailure;
  private boolean statusShown;

  Console(InputStream in, OutputStream out, PrintStream err, boolean terminal) {
    this.in = in;
    this.out = new BufferedOutputStream(out);
    this.data = out;
    this.err = err;
    this.terminal = terminal;
  }

  InputStream input() {
    return in;
  }

  /** The output without a buffer, for a command whose result is a file's bytes. */
  OutputStream dataOutput() {
    return data;
  }

  /** A reader that leaves early, as head does, has what it wanted. */
  static boolean isBrokenPipe(@Nullable Throwable failure) {
    return failure != null && "Broken pipe".equals(failure.getMessage());
  }

  /** Whether the error stream is a terminal, on which {@link #status} can redraw a line. */
  boolean isTerminal() {
    return terminal;
  }

  /** From now on the output is one JSON object, and {@link #print} prints nothing. */
  void useJson() {
    json = new JsonOutput(this::write);
  }

  boolean isJson() {
    return json != null;
  }

  JsonOutput json() {
    return requireNonNull(json);
  }

  /** A line of the result, for people. Names in it must already be escaped. */
  void print(String line) {
    if (json == null) {
      write(OsText.encode(line + "\n"));
    }
  }

  /** A line on the error stream that says what went wrong. */
  void warn(String clause) {
    note("egrid: " + clause.replace('\n', ' '));
  }

  void note(String line) {
    flush();
    clearStatus();
    err.println(line);
  }

  void trace(Throwable failure) {
    failure.printStackTrace(err);
  }

  /** Redraws the terminal's last line. A narrow terminal clips it, since wrapping would scroll. */
  void status(String line) {
    err.print(WRAP_OFF + ERASE_LINE + line + WRAP_ON);
    err.flush();
    statusShown = true;
  }

  void clearStatus() {
    if (statusShown) {
      err.print(ERASE_LINE);
      err.flush();
      statusShown = false;
    }
  }

  void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      outputFailure = e;
    }
  }

  /** Ends the output, and returns whether all of it that was wanted could be written. */
  boolean finish() {
    if (json != null) {
      json.finish();
    }
    flush();
    if (outputFailure == null || isBrokenPipe(outputFailure)) {
      return true;
    }
    warn("cannot write to standard output: " + Failures.describe(outputFailure));
    return false;
  }

  private void write(byte[] bytes) {
    try {
      if (outputFailure == null) {
        out.write(bytes);
      }
    } catch (IOException e) {
      outputFailure = e;
    }
  }
}
