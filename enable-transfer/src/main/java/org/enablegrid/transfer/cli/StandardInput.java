package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Standard input as the source of a file. Ctrl-C ends a whole pipeline, so the input may end just
 * before we hear of the signal ourselves, and would then pass for complete.
 */
final class StandardInput extends FilterInputStream {
  private static final long SIGNAL_DELAY_MILLIS = 100;
  private static final int USUAL_UMASK = 022;

  private final Interruption interruption;

  StandardInput(Context context) {
    super(context.console().input());
    this.interruption = context.interruption();
  }

  /** That of a file made by the shell's {@code >}. */
  static int fileMode() {
    String field = "Umask:";
    try {
      for (String line : Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1)) {
        if (line.startsWith(field)) {
          return 0666 & ~Integer.parseInt(line.substring(field.length()).strip(), 8);
        }
      }
    } catch (IOException notLinux) {
      return 0666 & ~USUAL_UMASK;
    }
    return 0666 & ~USUAL_UMASK;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int count = in.read(into, offset, length);
    if (count < 0) {
      try {
        Thread.sleep(SIGNAL_DELAY_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted");
      }
      if (interruption.isRequested()) {
        throw new InterruptedIOException("interrupted");
      }
    }
    return count;
  }
}
