package org.enablegrid.internal.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Token;
import org.enablegrid.model.AdviceRequest;
import org.jspecify.annotations.Nullable;

/**
 * A request with its hosts and token parsed.
 *
 * @param servers the peer, then its fallbacks
 * @param maxAge how old a figure may be
 */
record Errand(
    AdviceRequest request, List<HostPort> servers, @Nullable Token token, Duration maxAge) {
  /** Throws {@link IllegalArgumentException} for a malformed host or token. */
  static Errand of(AdviceRequest request, Duration maxAge) {
    List<HostPort> servers = new ArrayList<>();
    servers.add(HostPort.parse(request.host(), HostPort.DEFAULT_PORT));
    request
        .fallbackServers()
        .forEach(server -> servers.add(HostPort.parse(server, HostPort.DEFAULT_PORT)));
    return new Errand(request, servers, request.token().map(Token::parse).orElse(null), maxAge);
  }

  HostPort peer() {
    return servers.get(0);
  }
}
