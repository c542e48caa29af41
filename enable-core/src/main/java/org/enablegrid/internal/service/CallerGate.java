package org.enablegrid.internal.service;

import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import org.enablegrid.internal.net.CallerRates;
import org.enablegrid.internal.util.TokenBucket;
import org.enablegrid.model.Subnet;
import org.jspecify.annotations.Nullable;

/** Decides whether a caller may make this server send probes. Thread-safe and bounded. */
final class CallerGate {
  private static final int MAX_CALLERS = 10_000;
  private static final double TESTS_AT_ONCE = 16;
  private static final double TESTS_PER_SECOND = 0.1;

  /** A probe connection is in the clear, so it leans on a token shown in TLS just before. */
  private static final long VOUCHED_MILLIS = 60_000;

  private static final class Caller {
    final TokenBucket tests = new TokenBucket(TESTS_PER_SECOND, TESTS_AT_ONCE);
    long vouchedUntilMillis;
  }

  private final Map<Subnet, Caller> callers = new LinkedHashMap<>(16, 0.75f, true);

  /** Notes that a caller has shown a token. */
  synchronized void vouchFor(InetAddress address, long nowMillis) {
    caller(address).vouchedUntilMillis = nowMillis + VOUCHED_MILLIS;
  }

  /** Returns why the caller may not be probed at all, or null if it may. */
  synchronized @Nullable String objection(
      InetAddress address, ServiceSettings settings, long nowMillis) {
    if (settings.rules().passive()) {
      return "this server is passive and sends no probes";
    }
    if (settings.excludes(address)) {
      return "this server's operator excludes " + address.getHostAddress() + " from probes";
    }
    return settings.allows(address) || isVouched(address, nowMillis)
        ? null
        : "this server probes " + address.getHostAddress() + " only if it shows a token";
  }

  /** Counts one test against the caller's rate, and returns whether it is within it. */
  synchronized boolean admitTest(InetAddress address, long nowMillis) {
    return isVouched(address, nowMillis) || caller(address).tests.trySpend(nowMillis);
  }

  private boolean isVouched(InetAddress address, long nowMillis) {
    Caller caller = callers.get(CallerRates.callerOf(address));
    return caller != null && nowMillis < caller.vouchedUntilMillis;
  }

  private Caller caller(InetAddress address) {
    Caller caller = callers.computeIfAbsent(CallerRates.callerOf(address), key -> new Caller());
    if (callers.size() > MAX_CALLERS) {
      callers.remove(callers.keySet().iterator().next());
    }
    return caller;
  }
}
