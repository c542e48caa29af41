package org.enablegrid.internal.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.enablegrid.model.Subnet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A port's connections that have shown no valid token yet. Anyone can open those, so together they
 * get a bounded amount of memory. When it is spent, the caller that holds the most loses its oldest
 * connection: a flood displaces itself, and a newcomer always gets in. Thread-safe.
 */
public final class Strangers {
  /** The buffer that a connection's first byte can pin. */
  private static final int CONNECTION_BYTES = 16 << 10;

  /** A buffer that grows by doubling. */
  private static final int HELD_PER_BYTE_READ = 2;

  /** More than a request's line, headers and body, and the read that follows them. */
  private static final int MOST_CONNECTION_BYTES = 1 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(Strangers.class);

  private static final class Caller {
    final Set<Stranger> oldestFirst = new LinkedHashSet<>();
    long heldBytes;
  }

  private final long limitBytes;
  private final CallerRates rates;
  private final Map<Subnet, Caller> callers = new HashMap<>();
  private long heldBytes;

  Strangers(long limitBytes, CallerRates rates) {
    this.limitBytes = limitBytes;
    this.rates = rates;
  }

  /** Notes that a connection has shown a valid token, or a session's secret. */
  public static void trust(Channel channel) {
    Stranger stranger = of(channel);
    if (stranger != null) {
      stranger.trust(channel);
    }
  }

  static boolean mayShakeHands(Channel channel) {
    Stranger stranger = of(channel);
    return stranger != null && stranger.mayShakeHands();
  }

  /** Null once the connection is trusted. */
  static @Nullable Stranger of(Channel channel) {
    return channel.pipeline().get(Stranger.class);
  }

  /** On the connection's loop, before its pipeline has any other handler. */
  void add(Channel channel) {
    // A connection that was reset before it was accepted may have no address.
    if (channel.remoteAddress() instanceof InetSocketAddress remote) {
      channel.pipeline().addLast(new Stranger(CallerRates.callerOf(remote.getAddress())));
    } else {
      channel.close();
    }
  }

  /** Closes one connection, and returns whether there was any. */
  synchronized boolean displaceOne() {
    Caller largest = null;
    for (Caller caller : callers.values()) {
      largest = largest == null || caller.heldBytes > largest.heldBytes ? caller : largest;
    }
    if (largest == null) {
      return false;
    }
    Stranger oldest = largest.oldestFirst.iterator().next();
    forget(oldest);
    LOG.debug("No room for a connection from {} that has shown no token", oldest.address);
    oldest.close.run();
    return true;
  }

  private synchronized void enter(Stranger stranger) {
    callers.computeIfAbsent(stranger.address, any -> new Caller()).oldestFirst.add(stranger);
    charge(stranger, CONNECTION_BYTES);
  }

  private synchronized void charge(Stranger stranger, long bytes) {
    Caller caller = callers.get(stranger.address);
    if (caller == null || !caller.oldestFirst.contains(stranger)) {
      return;
    }
    long more = Math.min(bytes, MOST_CONNECTION_BYTES - stranger.heldBytes);
    stranger.heldBytes += more;
    caller.heldBytes += more;
    heldBytes += more;
    while (heldBytes > limitBytes) {
      displaceOne();
    }
  }

  private synchronized void forget(Stranger stranger) {
    Caller caller = callers.get(stranger.address);
    if (caller != null && caller.oldestFirst.remove(stranger)) {
      caller.heldBytes -= stranger.heldBytes;
      heldBytes -= stranger.heldBytes;
      if (caller.oldestFirst.isEmpty()) {
        callers.remove(stranger.address);
      }
    }
  }

  /** The first handler of such a connection. */
  final class Stranger extends ChannelInboundHandlerAdapter {
    private final Subnet address;
    private volatile Runnable close = () -> {};
    private long heldBytes;

    private Stranger(Subnet address) {
      this.address = address;
    }

    private boolean mayShakeHands() {
      return rates.admitHandshake(address);
    }

    boolean mayAsk() {
      return rates.admitRequest(address);
    }

    void wasRefused() {
      rates.countRefusal(address);
    }

    /** For what takes more memory when it is decoded than on the wire. */
    void holds(long bytes) {
      charge(this, bytes);
    }

    private void trust(Channel channel) {
      rates.forgive(address);
      forget(this);
      try {
        channel.pipeline().remove(this);
      } catch (NoSuchElementException closedMeanwhile) {
        LOG.trace("{} closed as it was trusted", channel, closedMeanwhile);
      }
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      // From here, a close does not wait for TLS to say goodbye.
      close = context::close;
      enter(this);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      holds((long) HELD_PER_BYTE_READ * ((ByteBuf) message).readableBytes());
      context.fireChannelRead(message);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
      forget(this);
    }
  }
}
