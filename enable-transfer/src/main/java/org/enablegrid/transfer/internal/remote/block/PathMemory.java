package org.enablegrid.transfer.internal.remote.block;

import java.net.InetAddress;
import java.util.Optional;
import org.enablegrid.Enable;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Observation;

/**
 * What a dialler knows of paths: a client's cache, or a server's history. Every method may block.
 */
public interface PathMemory {
  Optional<Advice> known(InetAddress local, InetAddress remote, Direction direction);

  void report(Observation observation);

  /** Measures if it must. */
  Advice advise(AdviceRequest request);

  static PathMemory of(Enable enable) {
    return new PathMemory() {
      @Override
      public Optional<Advice> known(InetAddress local, InetAddress remote, Direction direction) {
        return enable.known(local, remote, direction);
      }

      @Override
      public void report(Observation observation) {
        enable.report(observation);
      }

      @Override
      public Advice advise(AdviceRequest request) {
        return enable.advise(request);
      }
    };
  }
}
