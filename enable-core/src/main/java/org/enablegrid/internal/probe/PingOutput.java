package org.enablegrid.internal.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What ping printed.
 *
 * @param replyMillis each reply's time, which ping rounds to three digits
 * @param minMillis the least time, to the microsecond; NaN if nothing came back
 */
record PingOutput(List<Double> replyMillis, double minMillis, double meanMillis) {
  private static final Pattern REPLY = Pattern.compile("seq=\\d+ .*time[=<](\\d+(?:\\.\\d+)?) ?ms");
  private static final Pattern SUMMARY =
      Pattern.compile("min/avg/max\\S* = (\\d+\\.\\d+)/(\\d+\\.\\d+)/");

  static PingOutput parse(String text) {
    List<Double> replies = new ArrayList<>();
    for (String line : text.lines().toList()) {
      Matcher reply = REPLY.matcher(line);
      if (reply.find() && !line.contains("DUP!")) {
        replies.add(Double.parseDouble(reply.group(1)));
      }
    }
    Matcher summary = SUMMARY.matcher(text);
    return summary.find()
        ? new PingOutput(
            replies, Double.parseDouble(summary.group(1)), Double.parseDouble(summary.group(2)))
        : new PingOutput(replies, Double.NaN, Double.NaN);
  }

  boolean isSilent() {
    return Double.isNaN(minMillis);
  }
}
