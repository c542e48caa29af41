package org.enablegrid.transfer.cli;

import java.io.IOException;

/** One of {@link Commands}. */
interface Command {
  Syntax syntax();

  /**
   * Does the work and returns an {@link ExitCode}. It may also throw {@link UsageException}. The
   * message of what it throws is shown as it is.
   */
  int run(Arguments arguments, Context context) throws IOException, InterruptedException;
}
