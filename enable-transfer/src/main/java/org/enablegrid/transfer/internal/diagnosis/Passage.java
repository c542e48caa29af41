package org.enablegrid.transfer.internal.diagnosis;

import java.util.Optional;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.model.Finding;
import org.enablegrid.transfer.model.Tuning;

/**
 * All that one run measured in one direction.
 *
 * @param controllerLimit the verdict of the controller that drove the advised streams
 * @param paced streams held to half the best rate; tried only after loss without a queue
 * @param throughDisksBytesPerSecond 0 if not measured
 */
public record Passage(
    Direction direction,
    End sender,
    End receiver,
    Flow untuned,
    Flow advised,
    Optional<Tuning.Limit> controllerLimit,
    Optional<Flow> paced,
    long throughDisksBytesPerSecond) {
  /** One of the two hosts. Its facts are from the end of the advised trial. */
  public record End(Finding.Host host, HostFacts facts, DiskSpeed disk) {}

  /** The most that the path was seen to carry, however briefly. */
  long bestBytesPerSecond() {
    return Math.max(
        throughDisksBytesPerSecond,
        Math.max(untuned.capacityBytesPerSecond(), advised.capacityBytesPerSecond()));
  }

  /** The most that it kept up from memory to memory. */
  long steadyBytesPerSecond() {
    return Math.max(untuned.bytesPerSecond(), advised.bytesPerSecond());
  }

  /** The site's total rate, to which both ends keep; 0 if it has none. */
  long maxBytesPerSecond() {
    return Math.max(sender.facts.maxBytesPerSecond(), receiver.facts.maxBytesPerSecond());
  }

  int rttMicros() {
    return untuned.delay().minRttMicros();
  }

  /** RTT x rate: 100 Mbit/s over 50 ms must keep 625 kB in flight. */
  long pathBytes() {
    return (long) (bestBytesPerSecond() * (rttMicros() / 1e6));
  }
}
