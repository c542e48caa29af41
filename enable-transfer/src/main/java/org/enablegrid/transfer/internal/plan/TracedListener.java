package org.enablegrid.transfer.internal.plan;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.trace.Cadence;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/** Puts what a transfer's listener hears into its trace, and passes it on. */
final class TracedListener implements TransferListener {
  private final Loop loop;
  private final TransferListener listener;
  private @Nullable Cadence cadence;

  private TracedListener(Loop loop, TransferListener listener) {
    this.loop = loop;
    this.listener = listener;
  }

  static TransferListener around(TransferListener listener, Loop loop) {
    return new TracedListener(loop, listener);
  }

  @Override
  public void progressed(Progress totals) {
    Tracer tracer = tracer();
    tracer.tick();
    cadence = cadence == null ? tracer.newCadence() : cadence;
    if (cadence.isDue(tracer.nowMicros())) {
      tracer.record(Tracing.withTotals(tracer.event(Kind.PROGRESS), totals));
    }
    listener.progressed(totals);
  }

  @Override
  public void fileEnded(FileResult result) {
    listener.fileEnded(result);
  }

  @Override
  public void retrying(TransferException cause, Duration delay) {
    note("trying again in " + delay.toMillis() + " ms: " + cause.getMessage());
    listener.retrying(cause, delay);
  }

  @Override
  public void tuned(Tuning tuning) {
    listener.tuned(tuning);
  }

  @Override
  public void bypassed(Location location, String reason) {
    note(location + " is not relied on, as " + reason);
    listener.bypassed(location, reason);
  }

  private void note(String text) {
    tracer().record(tracer().event(Kind.NOTE).with(Field.TEXT, text));
  }

  private Tracer tracer() {
    return requireNonNull(loop.tracer());
  }
}
