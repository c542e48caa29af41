package org.enablegrid.internal.service;

import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.enablegrid.internal.schedule.Schedule;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.model.Subnet;
import org.enablegrid.spi.AggregationPolicy;
import org.jspecify.annotations.Nullable;

/** The values behind the public settings, whose builder documents them. */
public record ServiceSettings(
    Schedule.Rules rules,
    List<MonitoredHost> hosts,
    List<AdviceOverride> overrides,
    List<Path> logs,
    List<Subnet> allowed,
    List<Subnet> excluded,
    AggregationPolicy aggregation,
    @Nullable URI webhook) {
  boolean excludes(InetAddress host) {
    return host.isAnyLocalAddress()
        || host.isMulticastAddress()
        || excluded.stream().anyMatch(network -> network.contains(host));
  }

  /** Returns whether a host that came by itself under earlier settings is no longer welcome. */
  boolean shutsOut(InetAddress host, ServiceSettings earlier) {
    return excludes(host) || (earlier.allows(host) && !allows(host));
  }

  boolean allows(InetAddress caller) {
    return allowed.stream().anyMatch(network -> network.contains(caller));
  }
}
