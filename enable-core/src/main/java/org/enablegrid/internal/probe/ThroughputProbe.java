package org.enablegrid.internal.probe;

import java.io.IOException;
import org.enablegrid.internal.train.PeerTest;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.Probe;

/** Finds what one tuned stream achieves with an Enable server, a second after slow start. */
public final class ThroughputProbe implements Probe {
  @Override
  public String name() {
    return PeerTest.STREAM;
  }

  @Override
  public Measurement run(Target target) throws IOException, InterruptedException {
    return PathTarget.testWithPeer(target, target.direction(), true);
  }
}
