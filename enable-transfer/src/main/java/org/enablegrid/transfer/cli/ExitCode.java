package org.enablegrid.transfer.cli;

/** What {@code egrid} tells its caller. */
final class ExitCode {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int USAGE = 2;
  static final int PARTIAL = 3;

  private ExitCode() {}

  static int of(long succeeded, long failed) {
    if (failed == 0) {
      return DONE;
    }
    return succeeded > 0 ? PARTIAL : FAILED;
  }
}
