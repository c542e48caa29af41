package org.enablegrid.transfer.internal.remote.http;

import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.remote.foreign.Adapter;
import org.enablegrid.transfer.internal.remote.foreign.Remote;

/** For {@code http}, {@code https}, {@code dav} and {@code davs}. */
public final class HttpAdapter implements Adapter {
  @Override
  public Endpoint open(Remote remote) {
    return new HttpEndpoint(remote);
  }
}
