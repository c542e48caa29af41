package org.enablegrid.transfer.internal.watch;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.TraceWriter;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.model.TracedFlow;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Follows the connections that match, until it is told to stop. */
public final class Watcher {
  private static final String HOST = "local";
  private static final long LOOK_EVERY_MICROS = 100_000;
  private static final long NAME_PROGRAMS_EVERY_MICROS = 1_000_000;
  private static final int MAX_FLOWS = 2000;

  private final SocketTable table;
  private final Tracer tracer;
  private final Consumer<TracedFlow> onEnded;
  private Map<SocketState.Ends, WatchedFlow> flows = new LinkedHashMap<>();
  private long flowsSeen;

  private Watcher(SocketTable table, Tracer tracer, Consumer<TracedFlow> onEnded) {
    this.table = table;
    this.tracer = tracer;
    this.onEnded = onEnded;
  }

  /**
   * Blocks until it has stopped, and its trace is closed.
   *
   * @throws IllegalArgumentException if the trace cannot be created
   */
  public static void run(
      List<InetAddress> peers,
      List<Integer> ports,
      @Nullable Path trace,
      Consumer<TracedFlow> onEnded,
      BooleanSupplier stop)
      throws IOException, InterruptedException {
    LongSupplier clock = Tracer.steadyClock();
    TraceWriter writer =
        trace == null ? null : TraceWriter.open(trace, subject(peers, ports), clock.getAsLong());
    Tracer tracer = new Tracer(HOST, clock, writer == null ? event -> {} : writer::write);
    try {
      new Watcher(new SocketTable(peers, ports), tracer, onEnded).watch(stop);
    } finally {
      if (writer != null) {
        close(writer, tracer);
      }
    }
  }

  private static void close(TraceWriter writer, Tracer tracer) throws TransferException {
    try {
      writer.close(tracer.event(Kind.END)).join();
    } catch (CompletionException e) {
      throw Failures.from(e);
    }
  }

  private static String subject(List<InetAddress> peers, List<Integer> ports) {
    return "TCP flows"
        + listed(" with ", peers.stream().map(InetAddress::getHostAddress).toList())
        + listed(" on port ", ports.stream().map(String::valueOf).toList());
  }

  private static String listed(String lead, List<String> items) {
    return items.isEmpty() ? "" : lead + String.join(", ", items);
  }

  private void watch(BooleanSupplier stop) throws IOException, InterruptedException {
    long flowsNamed = 0;
    long nameAtMicros = 0;
    try {
      for (boolean first = true; !stop.getAsBoolean(); first = false) {
        long nowMicros = tracer.nowMicros();
        boolean naming = flowsNamed < flowsSeen && nowMicros >= nameAtMicros;
        List<SocketState> sockets;
        try {
          sockets = table.read(naming);
        } catch (IOException e) {
          // Ctrl-C reaches ss too, and sooner than it reaches the caller.
          TimeUnit.MICROSECONDS.sleep(LOOK_EVERY_MICROS);
          if (stop.getAsBoolean()) {
            return;
          }
          throw e;
        }
        update(sockets, first);
        if (naming) {
          flowsNamed = flowsSeen;
          nameAtMicros = nowMicros + NAME_PROGRAMS_EVERY_MICROS;
        }
        tracer.tick();
        TimeUnit.MICROSECONDS.sleep(nowMicros + LOOK_EVERY_MICROS - tracer.nowMicros());
      }
    } finally {
      update(List.of(), false);
    }
  }

  private void update(List<SocketState> sockets, boolean first) throws IOException {
    if (sockets.size() > MAX_FLOWS) {
      throw new IOException("more than " + MAX_FLOWS + " connections match; name a host or a port");
    }
    Map<SocketState.Ends, WatchedFlow> ended = flows;
    flows = new LinkedHashMap<>();
    for (SocketState socket : sockets) {
      // A table that changes while it is read can list a connection twice.
      WatchedFlow flow = flows.getOrDefault(socket.ends(), ended.get(socket.ends()));
      if (flow != null && flow.goesOnAs(socket)) {
        ended.remove(socket.ends());
      } else {
        flow = new WatchedFlow(tracer, ++flowsSeen, socket, first);
      }
      flow.sample(socket);
      flows.put(socket.ends(), flow);
    }
    ended.values().forEach(flow -> onEnded.accept(flow.end()));
  }
}
