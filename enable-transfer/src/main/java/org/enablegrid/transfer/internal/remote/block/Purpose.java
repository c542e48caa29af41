package org.enablegrid.transfer.internal.remote.block;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.tuning.FirstStreams;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/**
 * Why a session is opened.
 *
 * @param request null for an operation that moves no data
 * @param onTuned called on the loop
 */
public record Purpose(
    Terms.Flow flow,
    @Nullable TransferRequest request,
    String transferId,
    Supplier<String> transferDescription,
    Consumer<Tuning> onTuned) {
  /** How long a session tries to get its connections back before the transfer begins a new one. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  Direction direction() {
    return flow == Terms.Flow.FROM_DIALLER ? Direction.SEND : Direction.RECEIVE;
  }

  boolean isInTheClear() {
    return request != null && !request.encrypted();
  }

  long patienceNanos() {
    Duration retryFor = request == null ? PATIENCE : request.retryFor().orElse(PATIENCE);
    return (retryFor.compareTo(PATIENCE) < 0 ? retryFor : PATIENCE).toNanos();
  }

  Terms terms(int rttMicros, Optional<Advice> advice, int allowedStreams, KernelLimits kernel) {
    if (request == null) {
      return new Terms(flow, true, 0, -1, 0, 0, rttMicros, 0, kernel);
    }
    Terms blind =
        new Terms(
            flow,
            request.encrypted(),
            request.streams().orElse(0),
            request.bufferBytes().orElse(-1),
            request.limitBytesPerSecond().orElse(0),
            FirstStreams.forPath(rttMicros, 0, 0),
            rttMicros,
            0,
            kernel);
    Terms terms = advice.map(known -> PathRecord.advised(blind, known)).orElse(blind);
    return terms.startingWith(
        Math.min(terms.firstStreams(), allowedStreams), terms.knownBytesPerSecond());
  }
}
