package org.enablegrid.internal.net;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.enablegrid.internal.util.TokenBucket;
import org.enablegrid.model.Subnet;

/** How often one address may have a server work without a valid token. Thread-safe and bounded. */
public final class CallerRates {
  static final int HANDSHAKES_PER_SECOND = 100;

  /** Forty clients behind one address may open 64 streams each before any token is checked. */
  static final int HANDSHAKES_AT_ONCE = 4096;

  static final int REQUESTS_PER_SECOND = 20_000;
  static final int REFUSALS_PER_SECOND = 100;

  private static final int MAX_CALLERS = 10_000;

  private record Buckets(TokenBucket handshakes, TokenBucket requests, TokenBucket refusals) {}

  private final Map<Subnet, Buckets> callers = new LinkedHashMap<>(16, 0.75f, true);
  private final LongSupplier clockMillis;

  CallerRates(LongSupplier clockMillis) {
    this.clockMillis = clockMillis;
  }

  /** One IPv6 host can take any address of its /64. */
  public static Subnet callerOf(InetAddress address) {
    return address instanceof Inet6Address ? Subnet.of(address, 64) : Subnet.of(address);
  }

  synchronized boolean admitHandshake(Subnet caller) {
    return bucketsOf(caller).handshakes.trySpend(clockMillis.getAsLong());
  }

  synchronized boolean admitRequest(Subnet caller) {
    Buckets buckets = bucketsOf(caller);
    long nowMillis = clockMillis.getAsLong();
    return buckets.refusals.balance(nowMillis) >= 1 && buckets.requests.trySpend(nowMillis);
  }

  synchronized void countRefusal(Subnet caller) {
    bucketsOf(caller).refusals.trySpend(clockMillis.getAsLong());
  }

  /** The caller has shown a valid token. */
  synchronized void forgive(Subnet caller) {
    callers.remove(caller);
  }

  private Buckets bucketsOf(Subnet caller) {
    Buckets buckets = callers.get(caller);
    if (buckets == null) {
      if (callers.size() == MAX_CALLERS) {
        callers.remove(callers.keySet().iterator().next());
      }
      buckets =
          new Buckets(
              new TokenBucket(HANDSHAKES_PER_SECOND, HANDSHAKES_AT_ONCE),
              new TokenBucket(REQUESTS_PER_SECOND, REQUESTS_PER_SECOND),
              new TokenBucket(REFUSALS_PER_SECOND, REFUSALS_PER_SECOND));
      callers.put(caller, buckets);
    }
    return buckets;
  }
}
