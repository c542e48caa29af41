package org.enablegrid.transfer.internal.wire;

import java.util.function.Consumer;
import org.enablegrid.transfer.internal.diagnosis.FloodPlan;
import org.enablegrid.transfer.model.FilePath;

/** The requests of {@code egrid doctor}. Each has one reply: a {@link Measured}, or a failure. */
public interface Trials {
  int DESCRIBE = 100;
  int GAUGE_DISK = 101;
  int FLOOD = 102;
  int STORE = 103;
  int END_STORE = 104;

  /** The handle of the noise that a client sends. A server's has that of its request. */
  int CLIENT_NOISE = 0;

  void describe(int handle);

  void gaugeDisk(int handle, FilePath path, int millis);

  void flood(int handle, FloodPlan plan);

  void store(int handle, FilePath path);

  void endStore(int handle);

  /** Makes the call that a frame stands for, and returns false if it is none of these. */
  static boolean dispatch(FrameReader frame, Trials to) {
    switch (frame.type()) {
      case DESCRIBE -> to.describe(frame.smallNumber());
      case GAUGE_DISK ->
          to.gaugeDisk(frame.smallNumber(), frame.path(), frame.number(FloodPlan.MAX_MILLIS));
      case FLOOD ->
          to.flood(
              frame.smallNumber(),
              new FloodPlan(frame.number(FloodPlan.MAX_MILLIS), frame.flag(), frame.number()));
      case STORE -> to.store(frame.smallNumber(), frame.path());
      case END_STORE -> to.endStore(frame.smallNumber());
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Turns the calls into frames. */
  record Writer(Consumer<byte[]> frames) implements Trials {
    @Override
    public void describe(int handle) {
      frames.accept(new FrameWriter(DESCRIBE).number(handle).toFrame());
    }

    @Override
    public void gaugeDisk(int handle, FilePath path, int millis) {
      frames.accept(new FrameWriter(GAUGE_DISK).number(handle).path(path).number(millis).toFrame());
    }

    @Override
    public void flood(int handle, FloodPlan plan) {
      FrameWriter frame = new FrameWriter(FLOOD).number(handle).number(plan.millis());
      frames.accept(frame.flag(plan.fromDisk()).number(plan.pacedBytesPerSecond()).toFrame());
    }

    @Override
    public void store(int handle, FilePath path) {
      frames.accept(new FrameWriter(STORE).number(handle).path(path).toFrame());
    }

    @Override
    public void endStore(int handle) {
      frames.accept(new FrameWriter(END_STORE).number(handle).toFrame());
    }
  }
}
