package org.enablegrid;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.schedule.Schedule;
import org.enablegrid.internal.service.ServiceSettings;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.Anomaly;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.model.Subnet;
import org.enablegrid.spi.AggregationPolicy;
import org.jspecify.annotations.Nullable;

/** What an {@link EnableServer} tests, when, and for whom. Immutable; it can be swapped live. */
public final class ServerSettings {
  private final ServiceSettings values;

  private ServerSettings(ServiceSettings values) {
    this.values = values;
  }

  /** Returns a builder that holds the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  ServiceSettings values() {
    return values;
  }

  /**
   * Collects settings. Not thread-safe. A value that cannot be is refused with {@link
   * IllegalArgumentException}.
   */
  public static final class Builder {
    private final List<MonitoredHost> hosts = new ArrayList<>();
    private final List<AdviceOverride> overrides = new ArrayList<>();
    private final List<Path> logs = new ArrayList<>();
    private List<String> tests = List.of("ping", "bottleneck");
    private Duration period = Duration.ofHours(4);
    private Duration idleLimit = Duration.ofDays(14);
    private boolean passive;
    private long maxProbeBitsPerSecond = 10_000_000;
    private List<Subnet> allowed =
        Stream.of("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "127.0.0.0/8", "fc00::/7", "::1")
            .map(Subnet::parse)
            .toList();
    private List<Subnet> excluded = List.of();
    private AggregationPolicy aggregation = AggregationPolicy.perPair();
    private @Nullable URI webhook;

    private Builder() {}

    /** Adds a host to test regularly. */
    public Builder monitor(MonitoredHost host) {
      HostPort.parse(host.host(), HostPort.DEFAULT_PORT);
      hosts.add(host);
      return this;
    }

    /** Adds an override. */
    public Builder override(AdviceOverride override) {
      overrides.add(requireNonNull(override));
      return this;
    }

    /** Adds an HTTP, FTP or GridFTP log, whose clients are tested as they appear in it. */
    public Builder followLog(Path log) {
      logs.add(requireNonNull(log));
      return this;
    }

    /** Names the tests for hosts that choose none: by default, ping and bottleneck. */
    public Builder tests(List<String> names) {
      tests = List.copyOf(names);
      return this;
    }

    /**
     * Sets the longest time between tests of a path: by default, four hours. A path that is
     * unsteady, or in heavy demand, is tested up to four times as often.
     */
    public Builder period(Duration period) {
      this.period = withinAYear("period", period);
      return this;
    }

    /** Sets how long a host that came by itself is tested after its last use: 14 days. */
    public Builder idleLimit(Duration limit) {
      idleLimit = withinAYear("idle limit", limit);
      return this;
    }

    /** Sends no probes and takes part in none; only reported transfers are learnt from. */
    public Builder passive(boolean passive) {
      this.passive = passive;
      return this;
    }

    /** Caps all probe traffic, averaged over five minutes: by default, at 10 Mbit/s. */
    public Builder maxProbeBitsPerSecond(long rate) {
      if (rate <= 0) {
        throw new IllegalArgumentException(
            "the cap on probe traffic must be positive, not "
                + rate
                + "; to send none, be passive");
      }
      maxProbeBitsPerSecond = rate;
      return this;
    }

    /** Sets whose callers are probed without a token: by default, private networks'. */
    public Builder allow(List<Subnet> networks) {
      allowed = List.copyOf(networks);
      return this;
    }

    /** Sets the networks in which callers and the clients in logs are never probed. */
    public Builder exclude(List<Subnet> networks) {
      excluded = List.copyOf(networks);
      return this;
    }

    /** Sets which hosts share measurements: by default, none. */
    public Builder aggregation(AggregationPolicy policy) {
      aggregation = requireNonNull(policy);
      return this;
    }

    /** Posts each {@link Anomaly} to this HTTP or HTTPS address, as JSON. */
    public Builder webhook(URI address) {
      if (address.getHost() == null
          || !("http".equalsIgnoreCase(address.getScheme())
              || "https".equalsIgnoreCase(address.getScheme()))) {
        throw new IllegalArgumentException("the webhook must be an http:// or https:// address");
      }
      webhook = address;
      return this;
    }

    /** Returns the settings. */
    public ServerSettings build() {
      return new ServerSettings(
          new ServiceSettings(
              new Schedule.Rules(
                  tests, period, idleLimit, passive, maxProbeBitsPerSecond, aggregation.tests()),
              List.copyOf(hosts),
              List.copyOf(overrides),
              List.copyOf(logs),
              allowed,
              excluded,
              aggregation,
              webhook));
    }

    private static Duration withinAYear(String what, Duration time) {
      if (time.compareTo(Duration.ofSeconds(1)) < 0 || time.compareTo(Duration.ofDays(366)) > 0) {
        throw new IllegalArgumentException(
            "the " + what + " must be from a second to a year, not " + time);
      }
      return time;
    }
  }
}
