package org.enablegrid.model;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A host that a server tests regularly. Immutable, and compared by value. */
public final class MonitoredHost {
  private final String host;
  private final List<String> tests;
  private final @Nullable Duration period;

  private MonitoredHost(String host, List<String> tests, @Nullable Duration period) {
    this.host = host;
    this.tests = tests;
    this.period = period;
  }

  /** Names {@code host} or {@code host:port}, to be tested as the server's settings say. */
  public static MonitoredHost of(String host) {
    return new MonitoredHost(host.strip(), List.of(), null);
  }

  /** Chooses its tests by name; none means the server's. */
  public MonitoredHost withTests(List<String> tests) {
    return new MonitoredHost(host, List.copyOf(tests), period);
  }

  /**
   * Sets the longest time between its tests.
   *
   * @throws IllegalArgumentException unless that is from a second to a year
   */
  public MonitoredHost withPeriod(Duration period) {
    return new MonitoredHost(host, tests, Checks.period("period", period));
  }

  /** Returns the host as given, with its port if any. */
  public String host() {
    return host;
  }

  /** Returns its own choice of tests, or none. */
  public List<String> tests() {
    return tests;
  }

  /** Returns its own period. */
  public Optional<Duration> period() {
    return Optional.ofNullable(period);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MonitoredHost that
        && host.equals(that.host)
        && tests.equals(that.tests)
        && Objects.equals(period, that.period);
  }

  @Override
  public int hashCode() {
    return Objects.hash(host, tests, period);
  }

  @Override
  public String toString() {
    return host;
  }
}
