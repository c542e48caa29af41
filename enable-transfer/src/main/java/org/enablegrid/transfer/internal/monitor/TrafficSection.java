package org.enablegrid.transfer.internal.monitor;

import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.internal.activity.Activities;
import org.enablegrid.transfer.internal.meter.TransferMeters;

/** The server's rates in the last ten minutes. */
record TrafficSection(Activities activities) implements Section {
  @Override
  public Optional<Map<String, ?>> contentFor(Viewer viewer) {
    long nowNanos = System.nanoTime();
    return viewer.isOperator()
        ? Optional.of(
            Map.of(
                "send", activities.bitsPerSecond(TransferMeters.Flow.SEND, nowNanos),
                "receive", activities.bitsPerSecond(TransferMeters.Flow.RECEIVE, nowNanos)))
        : Optional.empty();
  }
}
