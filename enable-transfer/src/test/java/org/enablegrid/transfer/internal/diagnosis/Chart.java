package org.enablegrid.transfer.internal.diagnosis;

import java.util.List;
import java.util.Optional;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.model.Diagnosis;
import org.enablegrid.transfer.model.Finding.Host;
import org.enablegrid.transfer.model.Tuning.Limit;

/** The measurements of a healthy path of 96 Mbit/s and 50 ms, for a test to spoil. */
final class Chart {
  static final long LINK = 12_000_000;
  static final HostFacts.Tcp STOCK = buffers(6 << 20, 4 << 20);

  /** A flow's figures. */
  static final class Draft {
    long rate = LINK;
    long peak;
    boolean rising;
    Flow.Waits waits = new Flow.Waits(0, 0, 0, 3_000_000, 1_200_000);
    Flow.Delay delay = new Flow.Delay(50_000, 50_000, 50_000);
    Flow.Losses losses = new Flow.Losses(1, 1, 0.001);

    void waiting(long bytesPerSecond, Flow.Waits on) {
      rate = bytesPerSecond;
      waits = on;
      delay = new Flow.Delay(50_000, 1000, 0);
      losses = new Flow.Losses(0, 0, 0);
    }

    void losing(long bytesPerSecond, int steadyEpisodes) {
      rate = bytesPerSecond;
      delay = new Flow.Delay(50_000, 2000, 1500);
      losses = new Flow.Losses(steadyEpisodes + 2, steadyEpisodes, 0.005);
    }
  }

  /** A host's. */
  static final class Side {
    Optional<HostFacts.Tcp> tcp = Optional.of(STOCK);
    HostFacts.Link link = new HostFacts.Link("eth0", 1500);
    int advertisedMssBytes = 1448;
    long maxBytesPerSecond;
    DiskSpeed disk = new DiskSpeed(500_000_000, 500_000_000, "");
  }

  /** A direction's. */
  static final class Way {
    final Draft untuned = new Draft();
    final Draft advised = new Draft();
    Optional<Draft> paced = Optional.empty();
    Limit controller = Limit.LINK;
    long throughDisks = LINK;

    void pacedWithLosses(int episodes) {
      paced = Optional.of(new Draft());
      paced.get().losing(LINK / 2, episodes);
    }

    void allAt(long bytesPerSecond) {
      untuned.rate = bytesPerSecond;
      advised.rate = bytesPerSecond;
      throughDisks = bytesPerSecond;
    }
  }

  final Side local = new Side();
  final Side remote = new Side();
  final Way receive = new Way();
  final Way send = new Way();
  boolean sack = true;
  boolean timestamps = true;
  boolean scaling = true;
  int mssBytes = 1448;
  String congestion = "cubic";
  Judge.Clocks clocks = new Judge.Clocks(0, 25_000);

  static HostFacts.Tcp buffers(long receiveBytes, long sendBytes) {
    return new HostFacts.Tcp(
        true,
        true,
        true,
        true,
        new HostFacts.Sizes(4096, 65_536, receiveBytes),
        new HostFacts.Sizes(4096, 16_384, sendBytes));
  }

  static Optional<HostFacts.Tcp> options(boolean sack, boolean timestamps, boolean scaling) {
    return Optional.of(
        new HostFacts.Tcp(sack, timestamps, scaling, true, STOCK.receive(), STOCK.send()));
  }

  Diagnosis judge() {
    return Judge.of(List.of(run()), clocks);
  }

  Judge.Run run() {
    return new Judge.Run(
        passage(Direction.RECEIVE, receive, remote, local),
        passage(Direction.SEND, send, local, remote));
  }

  private Passage passage(Direction direction, Way way, Side from, Side to) {
    return new Passage(
        direction,
        end(from),
        end(to),
        flow(way.untuned, from),
        flow(way.advised, from),
        Optional.of(way.controller),
        way.paced.map(draft -> flow(draft, from)),
        way.throughDisks);
  }

  private Passage.End end(Side side) {
    Host host = side.equals(local) ? Host.LOCAL : Host.REMOTE;
    return new Passage.End(
        host, new HostFacts(side.tcp, side.link, 0.95, 0, side.maxBytesPerSecond), side.disk);
  }

  private Flow flow(Draft draft, Side from) {
    return new Flow(
        draft.rate,
        draft.peak,
        draft.rising,
        1,
        new Flow.Handshake(
            sack, timestamps, scaling, mssBytes, from.advertisedMssBytes, congestion),
        draft.waits,
        draft.delay,
        draft.losses);
  }
}
