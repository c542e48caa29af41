package org.enablegrid.transfer.internal.wire;

import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.diagnosis.DiskSpeed;
import org.enablegrid.transfer.internal.diagnosis.Flow;
import org.enablegrid.transfer.internal.diagnosis.HostFacts;

/** Turns the replies to {@link Trials} into frames, and back. */
public final class Measured {
  private static final int DESCRIBED = 110;
  private static final int GAUGED = 111;
  private static final int FLOODED = 112;
  private static final int STORED_AT = 113;
  private static final int MILLION = 1_000_000;

  private Measured() {}

  public static byte[] described(int handle, HostFacts facts) {
    FrameWriter frame = new FrameWriter(DESCRIBED).number(handle).flag(facts.tcp().isPresent());
    if (facts.tcp().isPresent()) {
      HostFacts.Tcp tcp = facts.tcp().get();
      frame.flag(tcp.sack()).flag(tcp.timestamps()).flag(tcp.windowScaling());
      frame.flag(tcp.moderatesReceiveBuffer());
      for (HostFacts.Sizes sizes : List.of(tcp.receive(), tcp.send())) {
        frame.number(sizes.leastBytes()).number(sizes.firstBytes()).number(sizes.mostBytes());
      }
    }
    frame.text(facts.link().name()).number(facts.link().mtuBytes());
    frame.number(millionths(facts.busy())).number(facts.clockMicros());
    return frame.number(facts.maxBytesPerSecond()).toFrame();
  }

  public static byte[] gauged(int handle, DiskSpeed disk) {
    return new FrameWriter(GAUGED)
        .number(handle)
        .number(disk.writeBytesPerSecond())
        .number(disk.readBytesPerSecond())
        .text(disk.problem())
        .toFrame();
  }

  public static byte[] flooded(int handle, Flow flow) {
    FrameWriter frame = new FrameWriter(FLOODED).number(handle);
    frame.number(flow.bytesPerSecond()).number(flow.peakBytesPerSecond());
    frame.flag(flow.rising()).number(flow.streams());
    Flow.Handshake agreed = flow.handshake();
    frame.flag(agreed.sack()).flag(agreed.timestamps()).flag(agreed.windowScaling());
    frame.number(agreed.mssBytes()).number(agreed.advertisedMssBytes()).text(agreed.congestion());
    Flow.Waits waits = flow.waits();
    frame.number(millionths(waits.receiveWindow())).number(millionths(waits.sendBuffer()));
    frame.number(millionths(waits.data()));
    frame.number(waits.peerWindowBytes()).number(waits.inFlightBytes());
    Flow.Delay delay = flow.delay();
    frame.number(delay.minRttMicros()).number(delay.deepestQueueMicros());
    frame.number(delay.queueAtLossMicros());
    Flow.Losses losses = flow.losses();
    frame.number(losses.episodes()).number(losses.steadyEpisodes());
    return frame.number(millionths(losses.steadyShare())).toFrame();
  }

  public static byte[] storedAt(int handle, long bytesPerSecond) {
    return new FrameWriter(STORED_AT).number(handle).number(bytesPerSecond).toFrame();
  }

  /** Empty for a frame of another type. Its handle has been read. */
  static Optional<Object> read(FrameReader frame) {
    return Optional.ofNullable(
        switch (frame.type()) {
          case DESCRIBED -> facts(frame);
          case GAUGED -> new DiskSpeed(frame.number(), frame.number(), frame.text());
          case FLOODED -> flow(frame);
          case STORED_AT -> frame.number();
          default -> null;
        });
  }

  private static HostFacts facts(FrameReader frame) {
    return new HostFacts(
        frame.flag() ? Optional.of(tcp(frame)) : Optional.empty(),
        new HostFacts.Link(frame.text(), frame.smallNumber()),
        share(frame),
        frame.signedNumber(),
        frame.number());
  }

  private static HostFacts.Tcp tcp(FrameReader frame) {
    return new HostFacts.Tcp(
        frame.flag(), frame.flag(), frame.flag(), frame.flag(), sizes(frame), sizes(frame));
  }

  private static HostFacts.Sizes sizes(FrameReader frame) {
    return new HostFacts.Sizes(frame.smallNumber(), frame.smallNumber(), frame.smallNumber());
  }

  private static Flow flow(FrameReader frame) {
    return new Flow(
        frame.number(),
        frame.number(),
        frame.flag(),
        frame.smallNumber(),
        new Flow.Handshake(
            frame.flag(),
            frame.flag(),
            frame.flag(),
            frame.smallNumber(),
            frame.smallNumber(),
            frame.text()),
        new Flow.Waits(share(frame), share(frame), share(frame), frame.number(), frame.number()),
        new Flow.Delay(frame.smallNumber(), frame.smallNumber(), frame.smallNumber()),
        new Flow.Losses(frame.smallNumber(), frame.smallNumber(), share(frame)));
  }

  private static long millionths(double share) {
    return Math.round(Math.max(0, Math.min(1, share)) * MILLION);
  }

  private static double share(FrameReader frame) {
    return (double) frame.number(MILLION) / MILLION;
  }
}
