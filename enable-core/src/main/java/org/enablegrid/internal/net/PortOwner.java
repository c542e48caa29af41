package org.enablegrid.internal.net;

/**
 * A server that shares its port with other modules, through {@link Listener#of}. A public type
 * extends it, so it must never show that type's users a member.
 */
public abstract class PortOwner {
  final ServerPort sharedPort;

  protected PortOwner(ServerPort sharedPort) {
    this.sharedPort = sharedPort;
  }
}
