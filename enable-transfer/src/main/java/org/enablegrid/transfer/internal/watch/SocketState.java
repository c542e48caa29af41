package org.enablegrid.transfer.internal.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.model.FilePath;

/**
 * One connection, as {@code ss} prints it.
 *
 * @param program empty if it was not asked for, or belongs to another user
 * @param tcp the fields of a {@code tcp} event
 */
record SocketState(Ends ends, String program, Map<Field, Long> tcp) {
  record Ends(String address, int port, String peer, int peerPort) {}

  /** State, two queues, and two ends. An address may have brackets, and an interface after them. */
  private static final Pattern HEAD =
      Pattern.compile("[A-Z][A-Z0-9-]* +\\d+ +\\d+ +(\\S+):(\\d{1,5}) +(\\S+):(\\d{1,5})\\b(.*)");

  private static final Pattern PROGRAM = Pattern.compile("users:\\(\\(\"(.*?)\",pid=");
  private static final Pattern FIGURE =
      Pattern.compile("(?<=\\s)([a-z_]+):(\\d{1,19}(?:\\.\\d+)?)");

  /** Each connection has a line, and an indented one of figures unless it has ended. */
  static List<SocketState> parse(String output) {
    List<SocketState> sockets = new ArrayList<>();
    String previous = "";
    for (String line : output.lines().toList()) {
      Matcher head = HEAD.matcher(previous);
      Map<String, Double> figures = line.startsWith("\t") ? figuresOf(line) : Map.of();
      if (figures.containsKey("mss") && head.matches()) {
        Matcher program = PROGRAM.matcher(head.group(5));
        sockets.add(
            new SocketState(
                new Ends(
                    address(head.group(1)),
                    Integer.parseInt(head.group(2)),
                    address(head.group(3)),
                    Integer.parseInt(head.group(4))),
                program.find() ? FilePath.escape(program.group(1).getBytes(UTF_8)) : "",
                fieldsOf(figures)));
      }
      previous = line;
    }
    return sockets;
  }

  private static String address(String text) {
    return text.replace("[", "").replace("]", "").replaceFirst("^::ffff:(?=\\d+\\.)", "");
  }

  private static Map<String, Double> figuresOf(String line) {
    Map<String, Double> figures = new HashMap<>();
    for (Matcher figure = FIGURE.matcher(line); figure.find(); ) {
      figures.put(figure.group(1), Double.parseDouble(figure.group(2)));
    }
    return figures;
  }

  /** ss leaves out what is 0, and gives times in milliseconds and windows in segments. */
  private static Map<Field, Long> fieldsOf(Map<String, Double> figures) {
    ToDoubleFunction<String> figure = name -> figures.getOrDefault(name, 0.0);
    double mss = figure.applyAsDouble("mss");
    Map<Field, Long> tcp = new EnumMap<>(Field.class);
    BiConsumer<Field, Double> put = (field, value) -> tcp.put(field, Math.round(value));
    put.accept(Field.DELIVERED_BYTES, figure.applyAsDouble("bytes_acked"));
    put.accept(Field.RECEIVED_BYTES, figure.applyAsDouble("bytes_received"));
    put.accept(Field.SENT_BYTES, figure.applyAsDouble("bytes_sent"));
    put.accept(Field.RETRANSMITTED_BYTES, figure.applyAsDouble("bytes_retrans"));
    put.accept(Field.RTT_US, 1000 * figure.applyAsDouble("rtt"));
    put.accept(Field.MIN_RTT_US, 1000 * figure.applyAsDouble("minrtt"));
    put.accept(Field.CWND_BYTES, mss * figure.applyAsDouble("cwnd"));
    put.accept(Field.PEER_WINDOW_BYTES, figure.applyAsDouble("snd_wnd"));
    put.accept(Field.IN_FLIGHT_BYTES, mss * figure.applyAsDouble("unacked"));
    put.accept(Field.UNSENT_BYTES, figure.applyAsDouble("notsent"));
    put.accept(Field.BUSY_US, 1000 * figure.applyAsDouble("busy"));
    put.accept(Field.WINDOW_LIMITED_US, 1000 * figure.applyAsDouble("rwnd_limited"));
    put.accept(Field.BUFFER_LIMITED_US, 1000 * figure.applyAsDouble("sndbuf_limited"));
    return tcp;
  }

  long get(Field field) {
    return tcp.getOrDefault(field, 0L);
  }
}
