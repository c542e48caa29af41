package org.enablegrid.transfer.cli;

import java.util.ArrayList;
import java.util.List;

/**
 * An option of a command.
 *
 * @param names the long name, then any others
 * @param label what the help calls its value; empty for a flag
 */
record Option(List<String> names, String label, String description) {
  static final Option JSON = flag("--json", "Print one JSON object on standard output.");
  static final Option HELP = flag("--help", "Show this help.").or("-h");

  static Option flag(String name, String description) {
    return new Option(List.of(name), "", description);
  }

  static Option value(String name, String label, String description) {
    return new Option(List.of(name), label, description);
  }

  /** An option that may be given several times. */
  static Option repeated(String name, String label, String description) {
    return value(name, label + "...", description);
  }

  /** The same option, with one more name. */
  Option or(String alias) {
    List<String> all = new ArrayList<>(names);
    all.add(alias);
    return new Option(List.copyOf(all), label, description);
  }

  String name() {
    return names.get(0);
  }

  boolean repeats() {
    return label.endsWith("...");
  }

  boolean isFlag() {
    return label.isEmpty();
  }
}
