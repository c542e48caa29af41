package org.enablegrid.internal.client;

import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Token;

/** An Enable server at the client's own site, which measures other hosts on its behalf. */
public record SiteServer(HostPort address, Token token) {}
