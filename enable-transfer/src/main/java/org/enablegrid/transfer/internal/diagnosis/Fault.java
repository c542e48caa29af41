package org.enablegrid.transfer.internal.diagnosis;

import java.util.Optional;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.model.Finding;

/** A finding. */
record Fault(
    Code code,
    Host host,
    Optional<Direction> direction,
    String evidence,
    String fix,
    Optional<Command> command)
    implements Finding {
  private record Line(Host host, String line) implements Command {}

  static Fault of(Code code, Host host, String evidence, String fix) {
    return new Fault(code, host, Optional.empty(), evidence, fix, Optional.empty());
  }

  /** One that a command on its own host mends. */
  static Fault ofSetting(Code code, Host host, String evidence, String line) {
    return of(code, host, evidence, "").orRun(host, line);
  }

  /** Ends the fix with a command. */
  Fault orRun(Host where, String line) {
    String words = fix + "on " + Words.host(where) + ", run: " + line;
    return new Fault(code, host, direction, evidence, words, Optional.of(new Line(where, line)));
  }

  Fault in(Direction only) {
    return new Fault(code, host, Optional.of(only), evidence, fix, command);
  }

  /** Whether another run has found the same, whatever its figures. */
  boolean isSameAs(Finding other) {
    return code == other.code() && host == other.host() && direction.equals(other.direction());
  }

  /** Whether the rate to expect after its fix can be told. */
  boolean slows(Direction way) {
    return switch (code) {
      case ASYMMETRIC_PATH, CPU_BOUND, CLOCK_SKEW -> false;
      default -> direction.orElse(way) == way;
    };
  }
}
