package org.enablegrid.transfer.cli;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.enablegrid.model.Abilities;
import org.enablegrid.model.Direction;
import org.jspecify.annotations.Nullable;

/** One entry of the {@link WrapTable}, which alone changes it. docs/wrap.md explains the fields. */
final class WrapTool {
  /** Where a command line names its peer. */
  enum Place {
    URL,
    OPTION,
    OPERAND,
    RCLONE_REMOTE
  }

  /** A place, with the schemes or options that it takes. */
  record HostRule(Place place, List<String> names) {}

  /**
   * Words to add when streams, or else a buffer, are advised.
   *
   * @param unless the user's options and {@code $VARIABLES} that take their place
   */
  record Addition(boolean forStreams, List<String> words, List<String> unless) {}

  final List<HostRule> hostRules = new ArrayList<>();
  final List<Addition> additions = new ArrayList<>();
  final Set<String> takesValue = new HashSet<>();
  final List<String> scriptOptions = new ArrayList<>();
  final List<String> reversedBy = new ArrayList<>();
  final List<String> leaveIf = new ArrayList<>();
  final List<String> onlyIf = new ArrayList<>();

  /** Null where the order of the operands tells. */
  @Nullable Direction direction;

  Abilities.Buffers buffers = Abilities.Buffers.NONE;
  int maxStreams = 1;
  int defaultStreams = 1;
  int maxBufferBytes = Integer.MAX_VALUE;
  boolean dialsBack;

  /** Whether {@code -ab} is {@code -a -b}, which it is unless the tool has such long options. */
  boolean clustersOptions() {
    return takesValue.stream().noneMatch(name -> name.length() > 2 && !name.startsWith("--"));
  }

  /** The user's options that set the number of streams. */
  List<String> streamOptions() {
    return additions.stream()
        .filter(addition -> String.join(" ", addition.words()).contains(WrapTable.STREAMS))
        .flatMap(addition -> addition.unless().stream())
        .toList();
  }
}
