package org.enablegrid.transfer.internal.remote.foreign;

import org.enablegrid.transfer.internal.endpoint.Endpoint;

/** Speaks one family of protocols, and so makes a server that a URL names an end of a transfer. */
public interface Adapter {
  /** On the loop. Does not block: what cannot be reached or used fails the endpoint's calls. */
  Endpoint open(Remote remote);
}
