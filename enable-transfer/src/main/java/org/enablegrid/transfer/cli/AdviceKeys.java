package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.enablegrid.Enable;
import org.enablegrid.ServerSettings;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.model.Subnet;
import org.enablegrid.spi.AggregationPolicy;
import org.enablegrid.transfer.model.Site;

/** The configuration keys that bear on advice, and how they reach a client or a server. */
final class AdviceKeys {
  static final Setting<List<MonitoredHost>> MONITOR =
      Setting.repeatable("monitor", AdviceValues::hosts);
  static final Setting<List<AdviceOverride>> OVERRIDE =
      Setting.repeatable("override", AdviceValues::overrides);
  static final Setting<Path> FOLLOW_LOG = Setting.repeatable("follow-log", OsText::toPath);
  static final Setting<List<Subnet>> ALLOW = Setting.repeatable("allow", AdviceValues::networks);
  static final Setting<List<Subnet>> EXCLUDE =
      Setting.repeatable("exclude", AdviceValues::networks);
  static final Setting<List<String>> ADVICE_SERVER =
      Setting.repeatable("advice-server", Assignment::items);
  static final Setting<List<String>> TESTS = new Setting<>("tests", AdviceValues::tests);
  static final Setting<Duration> PERIOD = new Setting<>("period", Units::duration);
  static final Setting<Duration> IDLE_LIMIT = new Setting<>("idle-limit", Units::duration);
  static final Setting<Duration> CACHE_AGE = new Setting<>("cache-age", Units::duration);
  static final Setting<Boolean> PASSIVE = new Setting<>("passive", Choices::yesOrNo);
  static final Setting<Long> MAX_PROBE_RATE =
      new Setting<>("max-probe-rate", AdviceValues::bitsPerSecond);
  static final Setting<AggregationPolicy> AGGREGATE =
      new Setting<>("aggregate", AdviceValues::aggregation);
  static final Setting<Path> ROUTED_PREFIXES = new Setting<>("routed-prefixes", OsText::toPath);
  static final Setting<URI> WEBHOOK = new Setting<>("webhook", AdviceValues::address);
  static final Setting<Integer> HISTORY_LENGTH =
      new Setting<>("history-length", text -> Units.integer(text, 3, 1000));

  static final List<Setting<?>> ALL =
      List.of(
          MONITOR,
          OVERRIDE,
          FOLLOW_LOG,
          ALLOW,
          EXCLUDE,
          ADVICE_SERVER,
          TESTS,
          PERIOD,
          IDLE_LIMIT,
          CACHE_AGE,
          PASSIVE,
          MAX_PROBE_RATE,
          AGGREGATE,
          ROUTED_PREFIXES,
          WEBHOOK,
          HISTORY_LENGTH);

  private AdviceKeys() {}

  static void configure(Enable.Builder client, Config config) throws IOException {
    config.check(CACHE_AGE, client::maxAge);
    config.forEach(OVERRIDE, overrides -> overrides.forEach(client::override));
    aggregation(config).ifPresent(client::aggregation);
  }

  /** Adds the servers of this site, each of which is a named site's host. */
  static void addServers(Enable.Builder client, Config config, SiteStore sites) throws IOException {
    List<String> names = new ArrayList<>();
    List<String> known = config.get(ADVICE_SERVER).isPresent() ? sites.names() : List.of();
    config.forEach(ADVICE_SERVER, line -> line.forEach(name -> names.add(checkSite(name, known))));
    for (String name : names) {
      Site site =
          sites.find(name).orElseThrow(() -> new UsageException(noSuchSite(name, List.of())));
      site.hosts().forEach(host -> client.adviceServer(host, site.token().get()));
    }
  }

  private static String checkSite(String name, List<String> known) {
    if (!known.contains(name)) {
      throw new IllegalArgumentException(noSuchSite(name, known));
    }
    return name;
  }

  private static String noSuchSite(String name, List<String> known) {
    return "there is no site "
        + OsText.quote(name)
        + Spelling.suggestion(name, known).orElse("; add it with 'egrid site add'");
  }

  static ServerSettings settings(Config config) throws IOException {
    ServerSettings.Builder server = ServerSettings.builder();
    config.forEach(
        MONITOR,
        hosts -> {
          AdviceValues.checkTests(hosts.get(0).tests());
          hosts.forEach(server::monitor);
        });
    config.forEach(OVERRIDE, overrides -> overrides.forEach(server::override));
    config.forEach(FOLLOW_LOG, log -> server.followLog(config.resolve(log)));
    config.check(TESTS, names -> server.tests(AdviceValues.checkTests(names)));
    config.check(PERIOD, server::period);
    config.check(IDLE_LIMIT, server::idleLimit);
    config.check(PASSIVE, server::passive);
    config.check(MAX_PROBE_RATE, server::maxProbeBitsPerSecond);
    config.check(WEBHOOK, server::webhook);
    config.get(ALLOW).ifPresent(any -> server.allow(networks(config, ALLOW)));
    aggregation(config).ifPresent(server::aggregation);
    return server.exclude(networks(config, EXCLUDE)).build();
  }

  private static List<Subnet> networks(Config config, Setting<List<Subnet>> setting) {
    List<Subnet> networks = new ArrayList<>();
    config.forEach(setting, networks::addAll);
    return networks;
  }

  private static Optional<AggregationPolicy> aggregation(Config config) throws IOException {
    Optional<Path> file = config.get(ROUTED_PREFIXES).map(config::resolve);
    if (file.isEmpty()) {
      return config.get(AGGREGATE);
    }
    config.check(
        AGGREGATE,
        policy -> {
          throw new IllegalArgumentException(
              "routed-prefixes already says how to aggregate; keep one");
        });
    List<Subnet> prefixes = new ArrayList<>();
    int number = 0;
    for (String line : TextFile.lines(file.get())) {
      number++;
      try {
        prefixes.addAll(AdviceValues.networks(line.split("#", -1)[0]));
      } catch (IllegalArgumentException e) {
        throw new UsageException(OsText.show(file.get()) + ":" + number + ": " + e.getMessage(), e);
      }
    }
    return Optional.of(AggregationPolicy.byPrefixes(prefixes));
  }
}
