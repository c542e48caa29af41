package org.enablegrid.model;

/** Where advice came from, in the order in which the sources are tried. */
public enum Source {
  /** An operator fixed it. */
  OVERRIDE,
  /** Earlier measurements of this path. */
  CACHE,
  /** Earlier measurements of another host behind the same bottleneck. */
  AGGREGATE,
  /** An Enable server knew the path, or took part in measuring it. */
  SERVER,
  /** This host has just measured the path alone. */
  MEASURED,
  /** Nothing is known; the advice does no harm. */
  DEFAULT
}
