package org.enablegrid.transfer.cli;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.BiFunction;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.model.Subnet;
import org.enablegrid.spi.AggregationPolicy;
import org.enablegrid.spi.Probe;

/** Reads the values of {@link AdviceKeys}. What is refused throws IllegalArgumentException. */
final class AdviceValues {
  private static final int IPV4_SUBNET_BITS = 24;
  private static final int IPV6_SUBNET_BITS = 64;

  /** A value such as {@code cern, anl tests=ping,hops period=1h}. */
  record Entry(List<String> subjects, Map<String, String> options) {
    static Entry parse(String text, List<String> names) {
      List<String> subjects = new ArrayList<>();
      Map<String, String> options = new LinkedHashMap<>();
      String current = null;
      for (String item : Assignment.items(text.replaceAll("\\h*=\\h*", "="))) {
        int equals = item.indexOf('=');
        if (equals >= 0) {
          current = item.substring(0, equals).toLowerCase(Locale.ROOT).replace('_', '-');
          if (!names.contains(current)) {
            throw Spelling.notOneOf(current, names);
          }
          if (options.put(current, item.substring(equals + 1)) != null) {
            throw new IllegalArgumentException(current + " is given twice; keep one");
          }
        } else if (current == null) {
          subjects.add(item);
        } else {
          options.merge(current, item, (earlier, more) -> earlier + " " + more);
        }
      }
      if (subjects.isEmpty()) {
        throw new IllegalArgumentException("say first what " + OsText.quote(text) + " applies to");
      }
      return new Entry(subjects, options);
    }

    <T> T apply(T target, String name, BiFunction<T, String, T> change) {
      String value = options.get(name);
      return value == null ? target : change.apply(target, value);
    }
  }

  private AdviceValues() {}

  static List<MonitoredHost> hosts(String text) {
    Entry entry = Entry.parse(text, List.of("tests", "period"));
    return entry.subjects().stream()
        .map(MonitoredHost::of)
        .map(host -> entry.apply(host, "tests", (it, names) -> it.withTests(tests(names))))
        .map(host -> entry.apply(host, "period", (it, time) -> it.withPeriod(Units.duration(time))))
        .toList();
  }

  static List<AdviceOverride> overrides(String text) {
    Entry entry = Entry.parse(text, List.of("rtt", "bottleneck", "buffer", "streams"));
    if (entry.options().isEmpty()) {
      throw new IllegalArgumentException(
          "say what to fix, as in '" + entry.subjects().get(0) + " rtt=180ms bottleneck=45Mbit'");
    }
    return entry.subjects().stream()
        .map(network -> AdviceOverride.of(Subnet.parse(network)))
        .map(
            fix ->
                entry.apply(
                    fix, "rtt", (it, time) -> it.withRtt(Units.duration(withUnit(time, "180ms")))))
        .map(
            fix ->
                entry.apply(
                    fix,
                    "bottleneck",
                    (it, rate) -> it.withBottleneckBitsPerSecond(bitsPerSecond(rate))))
        .map(
            fix ->
                entry.apply(
                    fix, "buffer", (it, size) -> it.withBufferBytes(Units.bufferBytes(size))))
        .map(
            fix ->
                entry.apply(
                    fix, "streams", (it, count) -> it.withStreams(Units.integer(count, 1, 128))))
        .toList();
  }

  static List<String> tests(String text) {
    return Assignment.items(text.toLowerCase(Locale.ROOT));
  }

  /** Only a server knows its tests, as a jar on its class path may add some. */
  static List<String> checkTests(List<String> tests) {
    if (!tests.isEmpty()) {
      List<String> known = new ArrayList<>();
      ServiceLoader.load(Probe.class, Probe.class.getClassLoader())
          .forEach(probe -> known.add(probe.name()));
      for (String test : tests) {
        if (!known.contains(test)) {
          throw Spelling.notOneOf(test, known);
        }
      }
    }
    return tests;
  }

  static List<Subnet> networks(String text) {
    return text.equalsIgnoreCase("none")
        ? List.of()
        : Assignment.items(text).stream().map(Subnet::parse).toList();
  }

  static long bitsPerSecond(String text) {
    return 8 * Math.min(Long.MAX_VALUE / 8, Units.bytesPerSecond(withUnit(text, "45Mbit")));
  }

  static URI address(String text) {
    try {
      return new URI(text);
    } catch (URISyntaxException e) {
      // It is not shown: a webhook's path is often its secret.
      throw new IllegalArgumentException("this is not an http:// or https:// address", e);
    }
  }

  static AggregationPolicy aggregation(String text) {
    List<String> words = Assignment.items(text);
    String kind = words.isEmpty() ? "" : words.get(0).toLowerCase(Locale.ROOT).replace('_', '-');
    if (kind.equals("pair") && words.size() == 1) {
      return AggregationPolicy.perPair();
    }
    if (kind.equals("bottleneck") && words.size() == 1) {
      return AggregationPolicy.byBottleneck();
    }
    if (kind.equals("slow-bottleneck") && words.size() > 1) {
      return AggregationPolicy.bySlowBottleneck(
          bitsPerSecond(String.join("", words.subList(1, words.size()))));
    }
    if (kind.equals("subnet") && words.size() <= 3) {
      return AggregationPolicy.bySubnet(
          prefixLength(words, 1, IPV4_SUBNET_BITS, 32),
          prefixLength(words, 2, IPV6_SUBNET_BITS, 128));
    }
    List<String> kinds = List.of("pair", "subnet", "bottleneck", "slow-bottleneck");
    throw new IllegalArgumentException(
        OsText.quote(text)
            + " is not 'pair', 'subnet [BITS [IPV6-BITS]]', 'bottleneck' or 'slow-bottleneck RATE'"
            + (kinds.contains(kind) ? "" : Spelling.suggestion(kind, kinds).orElse("")));
  }

  private static int prefixLength(List<String> words, int index, int fallback, int max) {
    return index < words.size()
        ? Units.integer(words.get(index).replaceFirst("^/", ""), 0, max)
        : fallback;
  }

  /** A bare 180 would be seconds and a bare 45 bytes a second, which nobody means here. */
  private static String withUnit(String text, String example) {
    if (text.matches("[0-9.]+")) {
      throw new IllegalArgumentException(OsText.quote(text) + " needs a unit, as in " + example);
    }
    return text;
  }
}
