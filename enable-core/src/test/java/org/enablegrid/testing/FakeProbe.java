package org.enablegrid.testing;

import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.Probe;

/** A test that sends nothing, and reports what it is told to. */
public final class FakeProbe implements Probe {
  public final List<InetAddress> tested = new CopyOnWriteArrayList<>();
  public volatile double rttMillis;
  public volatile double megabits;

  private final String name;

  public FakeProbe(String name, double rttMillis, double megabits) {
    this.name = name;
    this.rttMillis = rttMillis;
    this.megabits = megabits;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean loadsPath() {
    return !name.equals("ping") && !name.equals("traceroute");
  }

  @Override
  public int maxConcurrent() {
    return loadsPath() ? 1 : 10;
  }

  @Override
  public Measurement run(Target target) {
    tested.add(target.remote());
    return Fixtures.figures(name, rttMillis, megabits).build();
  }
}
