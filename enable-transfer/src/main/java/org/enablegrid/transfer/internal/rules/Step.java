package org.enablegrid.transfer.internal.rules;

import java.util.List;

/** What to do next for a file. Files with equal steps share a job. */
public sealed interface Step {
  /** Nothing: it is as its rules say. */
  record Met() implements Step {}

  /** Nothing can be done until something changes. */
  record Stuck(String reason) implements Step {}

  /** A step that a job takes. */
  record Work(JobKind kind, String source, List<String> targets) implements Step {}
}
