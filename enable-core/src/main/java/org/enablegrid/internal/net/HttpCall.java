package org.enablegrid.internal.net;

import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A whole HTTP request.
 *
 * @param path without the query
 * @param body on the heap, and the route's to keep
 * @param tcp the connection as the request arrived, where the transport can tell
 * @param channel for a route that writes its own response, closes it, and never gives a reply
 */
public record HttpCall(
    String method,
    String path,
    InetSocketAddress caller,
    InetSocketAddress local,
    boolean encrypted,
    @Nullable String bearerToken,
    ByteBuffer body,
    @Nullable TcpInfo tcp,
    Channel channel) {
  /** Leaves out the token, so that a call can be logged. */
  @Override
  public String toString() {
    return method + " " + path + " from " + caller;
  }
}
