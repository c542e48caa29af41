package org.enablegrid.transfer.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command accepts.
 *
 * @param operands as the help shows them: {@code [DIR]} is optional and {@code SRC...} repeats
 * @param details the help's paragraphs, one a line
 */
record Syntax(List<String> operands, List<Option> ownOptions, String details) {
  /** The command's own options, and those that every command has. */
  List<Option> options() {
    List<Option> all = new ArrayList<>(ownOptions);
    all.add(Option.JSON);
    all.add(Option.HELP);
    return all;
  }

  @Nullable Option option(String name) {
    for (Option option : options()) {
      if (option.names().contains(name)) {
        return option;
      }
    }
    return null;
  }

  boolean allowsOperands(int count) {
    int required = 0;
    boolean repeats = false;
    for (String operand : operands) {
      required += operand.startsWith("[") ? 0 : 1;
      repeats |= operand.contains("...");
    }
    return count >= required && (repeats || count <= operands.size());
  }
}
