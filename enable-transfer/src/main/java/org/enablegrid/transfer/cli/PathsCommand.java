package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.enablegrid.Enable;
import org.enablegrid.model.Advice;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Source;

/** {@code egrid paths}. */
final class PathsCommand implements Command {
  private static final String UNKNOWN = "-";

  /** A path, and whose memory it is in. */
  private record Row(NetInfo path, String keeper) {}

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of(),
        List.of(ManagedServer.SITE),
        "Shows your cache and, if a server runs with this home, its history. Directions are as the keeper sees them. Nothing is measured.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (Enable enable = context.openEnable()) {
      if (arguments.has(ManagedServer.SITE)) {
        add(rows, ManagedServer.find(enable, arguments, context).paths(), "server");
      } else {
        add(rows, enable.paths(), "cache");
        try {
          if (ManagedServer.runsHere(context)) {
            add(rows, ManagedServer.find(enable, arguments, context).paths(), "server");
          }
        } catch (IOException e) {
          context.console().warn("leaving out the server's paths: " + Failures.describe(e));
        }
      }
    }
    rows.sort(
        Comparator.comparing((Row row) -> row.path().remote().getAddress(), Arrays::compareUnsigned)
            .thenComparing(row -> row.path().direction()));
    if (context.console().isJson()) {
      JsonOutput json = context.console().json().array("paths");
      rows.forEach(row -> write(row, json));
    } else {
      print(rows, context.console());
    }
    return ExitCode.DONE;
  }

  private static void add(List<Row> rows, List<NetInfo> paths, String keeper) {
    paths.forEach(path -> rows.add(new Row(path, keeper)));
  }

  private static void write(Row row, JsonOutput json) {
    NetInfo path = row.path();
    json.element()
        .put("local", path.local().getHostAddress())
        .put("remote", path.remote().getHostAddress())
        .put("direction", Choices.name(path.direction()))
        .put("kept_by", row.keeper());
    AdviceReport.write(path.advice(), json);
    json.end();
  }

  private static void print(List<Row> rows, Console console) {
    if (rows.isEmpty()) {
      console.print("No path is known yet; 'egrid advise HOST' measures one.");
      return;
    }
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("REMOTE", "DIRECTION", "RTT", "BOTTLENECK", "AGE", "KEPT BY", "AGGREGATE"));
    rows.forEach(row -> table.add(cells(row)));
    int[] widths = new int[table.get(0).size()];
    Arrays.setAll(
        widths,
        column -> table.stream().mapToInt(cells -> cells.get(column).length()).max().orElse(0));
    for (List<String> cells : table) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        line.append(cells.get(column))
            .append(" ".repeat(widths[column] + 2 - cells.get(column).length()));
      }
      console.print(line.toString().stripTrailing());
    }
  }

  private static List<String> cells(Row row) {
    Advice advice = row.path().advice();
    String rate = UNKNOWN;
    if (advice.bottleneckBitsPerSecond().isPresent()) {
      rate = Format.bitRate((double) advice.bottleneckBitsPerSecond().getAsLong());
    } else if (advice.throughputBitsPerSecond().isPresent()) {
      rate = ">= " + Format.bitRate((double) advice.throughputBitsPerSecond().getAsLong());
    }
    return List.of(
        row.path().remote().getHostAddress(),
        Choices.name(row.path().direction()),
        advice.rtt().map(Format::duration).orElse(UNKNOWN),
        rate,
        advice.source() == Source.DEFAULT ? UNKNOWN : Format.duration(advice.age()),
        row.keeper(),
        advice.aggregate().map(OsText::show).orElse(UNKNOWN));
  }
}
