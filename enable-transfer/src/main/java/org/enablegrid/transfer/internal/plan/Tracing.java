package org.enablegrid.transfer.internal.plan;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.engine.Tally;
import org.enablegrid.transfer.internal.names.UrlPaths;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.TraceWriter;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.internal.trace.TuningEvents;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.model.Tuning;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The trace of one transfer, where it was asked for: its file and its end. */
final class Tracing {
  private static final String HOST = "client";
  private static final int SOURCES_NAMED = 3;

  private static final Logger LOG = LoggerFactory.getLogger(Tracing.class);

  private final TraceWriter writer;
  private final Tracer tracer;

  private Tracing(Path file, String subject) {
    LongSupplier clock = Tracer.steadyClock();
    this.writer = TraceWriter.open(file, subject, clock.getAsLong());
    this.tracer = new Tracer(HOST, clock, writer::write);
  }

  /**
   * Blocks to create the file, and from then on traces all that happens on the loop.
   *
   * @throws IllegalArgumentException if the file cannot be written
   */
  static Tracing begin(Path file, TransferRequest request, Loop loop) {
    Stream.of(request.sources(), request.destinations())
        .flatMap(List::stream)
        .forEach(end -> end.localPath().ifPresent(used -> TraceWriter.checkApart(file, used)));
    Tracing tracing = new Tracing(file, subjectOf(request));
    loop.traceWith(tracing.tracer);
    return tracing;
  }

  private static String subjectOf(TransferRequest request) {
    List<Location> sources = request.sources();
    String from = names(sources.subList(0, Math.min(SOURCES_NAMED, sources.size())));
    if (sources.equals(request.destinations())) {
      return "reading " + from;
    }
    String more = sources.size() > SOURCES_NAMED ? ", ..." : "";
    return from + more + " to " + names(request.destinations());
  }

  private static String names(List<Location> locations) {
    return String.join(", ", locations.stream().map(Location::toString).toList());
  }

  /** Records how a server that does not run Enable is driven, and passes that on. */
  static Consumer<Tuning> decisions(Loop loop, URI server, Consumer<Tuning> onTuned) {
    return tuning -> {
      Tracer tracer = loop.tracer();
      if (tracer != null) {
        tracer.record(
            TuningEvents.decision(tracer, tuning).with(Field.PEER, UrlPaths.showServer(server)));
      }
      onTuned.accept(tuning);
    };
  }

  static Event withTotals(Event event, Progress totals) {
    return event.with(Field.BYTES, totals.bytesMoved()).with(Field.FILES, totals.filesCopied());
  }

  /**
   * Once the sessions are closed. Completes with the result, which tells of a trace that could not
   * be written unless it has worse to tell.
   */
  CompletableFuture<TransferResult> end(TransferResult result) {
    result.failures().forEach(this::noteFailure);
    Event end =
        withTotals(tracer.event(Kind.END), result.totals())
            .with(Field.FILES_FAILED, result.totals().filesFailed())
            .with(Field.ERROR, result.error().map(Failures::describe).orElse(""));
    return close(end)
        .handle(
            (closed, thrown) ->
                thrown == null || result.error().isPresent()
                    ? result
                    : Tally.withError(result, unwritten(Failures.from(thrown))));
  }

  private void noteFailure(FileResult file) {
    String why = Failures.describe(file.failure().orElseThrow());
    tracer.record(
        tracer
            .event(Kind.NOTE)
            .with(Field.FILE, file.source().toString())
            .with(Field.TEXT, file.source() + " to " + file.destination() + " failed: " + why));
  }

  private static TransferException unwritten(TransferException cause) {
    return new TransferException(
        cause.code(), cause.getMessage() + "; the transfer itself ran to its end", cause);
  }

  /** For work that has no result in which to tell of a failure. Never fails. */
  CompletableFuture<Void> end() {
    return close(tracer.event(Kind.END))
        .exceptionally(
            thrown -> {
              LOG.warn("{}", Failures.from(thrown).getMessage());
              return null;
            });
  }

  private CompletableFuture<Void> close(Event end) {
    tracer.recordOmissions();
    return writer.close(end);
  }
}
