package org.enablegrid.transfer.internal.wire;

import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Carrier;
import org.enablegrid.transfer.internal.endpoint.Range;

/**
 * The calls of a {@link Carrier}, which the host that runs a transfer makes on another of its site.
 * Handles are those of {@link Requests}.
 */
public interface Carries {
  int OPEN_LOAD = 57;
  int CARRY = 58;
  int CLOSE_LOAD = 59;

  void openLoad(int handle, Carriage carriage, Carrier.Job job);

  void carry(int handle, Range range);

  void closeLoad(int handle);

  /** Makes the call that a frame stands for, and returns false if it is none of these. */
  static boolean dispatch(FrameReader frame, Carries to) {
    switch (frame.type()) {
      case OPEN_LOAD -> open(frame, to);
      case CARRY -> to.carry(frame.smallNumber(), frame.range());
      case CLOSE_LOAD -> to.closeLoad(frame.smallNumber());
      default -> {
        return false;
      }
    }
    return true;
  }

  private static void open(FrameReader frame, Carries to) {
    try {
      to.openLoad(
          frame.smallNumber(),
          Carriage.read(frame),
          new Carrier.Job(frame.info(), frame.path(), frame.text()));
    } catch (IllegalArgumentException e) {
      throw new MalformedFrameException("an impossible load");
    }
  }

  /** Turns the calls into frames. */
  record Writer(Consumer<byte[]> frames) implements Carries {
    @Override
    public void openLoad(int handle, Carriage carriage, Carrier.Job job) {
      FrameWriter frame = carriage.write(new FrameWriter(OPEN_LOAD).number(handle));
      frames.accept(frame.info(job.file()).path(job.copy()).text(job.mark()).toFrame());
    }

    @Override
    public void carry(int handle, Range range) {
      frames.accept(new FrameWriter(CARRY).number(handle).range(range).toFrame());
    }

    @Override
    public void closeLoad(int handle) {
      frames.accept(new FrameWriter(CLOSE_LOAD).number(handle).toFrame());
    }
  }
}
