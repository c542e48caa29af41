package org.enablegrid.internal.net;

import io.netty.channel.Channel;

/**
 * A dialled connection.
 *
 * @param connectNanos from SYN to established: a first sample of the round trip
 */
public record Connected(Channel channel, long connectNanos) {}
