package org.enablegrid.internal.net;

import java.io.IOException;

/** A server that shares its port with other modules, through {@link Listener#of}. */
public abstract class PortOwner {
  protected PortOwner() {}

  /** Internal: not part of the promised API. */
  protected abstract Listener listener();

  /** Internal: not part of the promised API. */
  protected abstract void checkFiles() throws IOException;
}
