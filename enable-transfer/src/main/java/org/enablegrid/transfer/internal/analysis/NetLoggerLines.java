package org.enablegrid.transfer.internal.analysis;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.enablegrid.transfer.internal.trace.Event;

/** Writes an event in each of the forms that NetLogger's logs have had. */
public final class NetLoggerLines {
  private static final DateTimeFormatter ULM_DATE = inUtc("uuuuMMddHHmmss.SSSSSS");
  private static final DateTimeFormatter ISO_DATE = inUtc("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'");
  private static final Pattern BARE_VALUE = Pattern.compile("[\\w.:/@+-]+");

  private NetLoggerLines() {}

  private static DateTimeFormatter inUtc(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
  }

  public static String ulm(Instant at, Event event) {
    StringBuilder line = new StringBuilder("DATE=" + ULM_DATE.format(at));
    line.append(
        " HOST=" + quoted(event.host()) + " PROG=egrid LVL=Usage NL.EVNT=" + keyword(event));
    event.fields().forEach((field, value) -> line.append(" " + field.name() + "=" + quoted(value)));
    return line.toString();
  }

  public static String bestPractices(Instant at, Event event) {
    StringBuilder line = new StringBuilder("ts=" + ISO_DATE.format(at));
    line.append(" event=egrid." + event.kind().key() + " level=Info host=" + quoted(event.host()));
    event.fields().forEach((field, value) -> line.append(" " + field.key() + "=" + quoted(value)));
    return line.toString();
  }

  /** Keyword, host, seconds, nanoseconds and data, each ended by a semicolon. */
  public static String dpss(Instant at, Event event) {
    List<Object> items =
        new ArrayList<>(List.of(keyword(event), event.host(), at.getEpochSecond(), at.getNano()));
    event.fields().forEach((field, value) -> items.add(field.key() + "=" + value));
    return items.stream()
        .map(item -> item.toString().replace(";", "\\x3b") + ";")
        .collect(Collectors.joining(" "));
  }

  private static String keyword(Event event) {
    return "EGRID_" + event.kind().name();
  }

  private static String quoted(Object value) {
    String text = value.toString();
    return BARE_VALUE.matcher(text).matches()
        ? text
        : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
