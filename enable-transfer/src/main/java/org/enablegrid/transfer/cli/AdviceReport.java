package org.enablegrid.transfer.cli;

import java.net.InetAddress;
import java.util.List;
import java.util.StringJoiner;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.Outlook;

/** Shows advice, and the results of the tests behind it. */
final class AdviceReport {
  private AdviceReport() {}

  /** Prints the advice, or adds it to the open JSON object. */
  static void show(Advice advice, Console console) {
    if (console.isJson()) {
      write(advice, console.json());
      return;
    }
    advice.rtt().ifPresent(rtt -> console.print("Round trip  " + Format.duration(rtt)));
    advice
        .bottleneckBitsPerSecond()
        .ifPresent(rate -> console.print("Bottleneck  " + Format.bitRate((double) rate)));
    advice.windowBytes().ifPresent(bytes -> console.print("Window      " + Format.bytes(bytes)));
    console.print(
        "Use         "
            + Format.streams(advice.streams(), advice.bufferBytes())
            + advice.congestionControl().map(name -> ", " + OsText.show(name)).orElse(""));
    advice.outlook().ifPresent(outlook -> console.print("That rate   " + describe(outlook)));
    String age = advice.age().toSeconds() == 0 ? "" : ", " + Format.duration(advice.age()) + " old";
    console.print("Source      " + Choices.name(advice.source()) + age);
    console.print("Why         " + OsText.show(advice.reason()));
  }

  private static String describe(Outlook outlook) {
    return switch (outlook) {
      case LIKELY -> "is likely to be met";
      case NEEDS_RESERVATION -> "fits the bottleneck, but may need a reservation";
      case IMPOSSIBLE -> "is more than the bottleneck carries";
      case UNKNOWN -> "cannot be judged";
    };
  }

  static void show(List<Measurement> results, Console console) {
    if (console.isJson()) {
      JsonOutput json = console.json().array("results");
      results.forEach(result -> write(result, json));
      return;
    }
    for (Measurement result : results) {
      StringJoiner line =
          new StringJoiner(", ", "Test        " + OsText.show(result.test()) + ": ", "");
      result.rtt().ifPresent(rtt -> line.add(Format.duration(rtt)));
      result.bottleneckBitsPerSecond().ifPresent(rate -> line.add(Format.bitRate((double) rate)));
      result
          .throughputBitsPerSecond()
          .ifPresent(rate -> line.add("achieved " + Format.bitRate((double) rate)));
      result.route().forEach(hop -> line.add(hop.getHostAddress()));
      console.print(
          line + (result.note().isEmpty() ? "" : " (" + OsText.show(result.note()) + ")"));
    }
  }

  private static void write(Measurement result, JsonOutput json) {
    json.element()
        .put("test", result.test())
        .putDecimal("time_s", result.time().toEpochMilli() / 1e3);
    result.rtt().ifPresent(rtt -> json.putDecimal("rtt_ms", rtt.toNanos() / 1e6));
    result
        .bottleneckBitsPerSecond()
        .ifPresent(rate -> json.putDecimal("bottleneck_mbps", rate / 1e6));
    result
        .throughputBitsPerSecond()
        .ifPresent(rate -> json.putDecimal("throughput_mbps", rate / 1e6));
    if (!result.route().isEmpty()) {
      json.put("route", result.route().stream().map(InetAddress::getHostAddress).toList());
    }
    result
        .bottleneckRouter()
        .ifPresent(router -> json.put("bottleneck_router", router.getHostAddress()));
    json.put("note", result.note()).end();
  }

  static void write(Advice advice, JsonOutput json) {
    advice.rtt().ifPresent(rtt -> json.putDecimal("rtt_ms", rtt.toNanos() / 1e6));
    advice
        .bottleneckBitsPerSecond()
        .ifPresent(rate -> json.putDecimal("bottleneck_mbps", rate / 1e6));
    advice.windowBytes().ifPresent(bytes -> json.put("window_bytes", bytes));
    json.put("buffer_bytes", advice.bufferBytes()).put("streams", advice.streams());
    advice.congestionControl().ifPresent(name -> json.put("congestion_control", name));
    advice
        .throughputBitsPerSecond()
        .ifPresent(rate -> json.putDecimal("throughput_mbps", rate / 1e6));
    advice.outlook().ifPresent(outlook -> json.put("outlook", Choices.name(outlook)));
    advice.aggregate().ifPresent(name -> json.put("aggregate", name));
    json.put("source", Choices.name(advice.source()))
        .putDecimal("age_s", advice.age().toMillis() / 1e3)
        .put("reason", advice.reason());
  }
}
