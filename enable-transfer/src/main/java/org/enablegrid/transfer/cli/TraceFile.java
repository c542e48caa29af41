package org.enablegrid.transfer.cli;

import java.nio.file.Path;

/** The operand that names a trace. */
final class TraceFile {
  private TraceFile() {}

  static Path of(Arguments arguments, Context context) {
    try {
      return context.environment().path(arguments.operands().get(0));
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
  }
}
