package org.enablegrid.transfer.cli;

/** The command line or the configuration is wrong. The message is one clause with the remedy. */
final class UsageException extends RuntimeException {
  UsageException(String message) {
    super(message);
  }

  UsageException(String message, Throwable cause) {
    super(message, cause);
  }

  /** For what the API refused, whose messages already name the cause and the remedy. */
  static UsageException of(IllegalArgumentException refusal) {
    return new UsageException(Failures.describe(refusal), refusal);
  }
}
