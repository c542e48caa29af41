package org.enablegrid.transfer.internal.remote.gridftp;

import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gives up a transfer to a server that makes no headway. A socket's write has no timeout. */
final class UploadTimer {
  /** After its last byte, a server may still have its buffers to drain and a disk to wait for. */
  private static final long FINISH_NANOS = TimeUnit.MINUTES.toNanos(10);

  private enum Stage {
    /** Nothing is to be written, which is no fault of the server. */
    AWAITING_SOURCE,
    /** One write may hang on, while other connections take the rest. */
    WRITING,
    /** The last bytes may lie in the kernel, on a connection that has died. */
    DRAINING,
    CONFIRMING
  }

  private final Outbox outbox;
  private final RangeSet held;
  private final boolean hasMarkers;
  private final Headway headway;
  private Stage lastStage = Stage.WRITING;
  private long lastPosition;

  /**
   * @param held what the server's restart markers cover, kept up by the caller
   */
  UploadTimer(Outbox outbox, RangeSet held, boolean hasMarkers, long nowNanos) {
    this.outbox = outbox;
    this.held = held;
    this.hasMarkers = hasMarkers;
    this.headway = new Headway(held.bytes(), nowNanos);
  }

  /**
   * Passes while there is reason to wait for the final reply.
   *
   * @param written whether every write has returned
   * @param reply what the server has said since the last check
   */
  void check(boolean written, @Nullable Reply reply, long nowNanos) throws SocketTimeoutException {
    Stage stage = stage(written);
    long position = outbox.position();
    if (reply != null) {
      headway.heard(reply, held.bytes(), nowNanos);
    }
    if (stage != lastStage
        || position != lastPosition
        || stage == Stage.AWAITING_SOURCE
        || (stage == Stage.CONFIRMING && reply != null)) {
      headway.moved(nowNanos);
    }
    lastStage = stage;
    lastPosition = position;
    if (stage != Stage.CONFIRMING && headway.hasStalled(nowNanos)) {
      throw new SocketTimeoutException("the server stopped taking data");
    }
    if (headway.stillNanos(nowNanos) > FINISH_NANOS) {
      throw new SocketTimeoutException("the server did not confirm the upload");
    }
  }

  private Stage stage(boolean written) {
    if (!written) {
      return outbox.awaitsSource() ? Stage.AWAITING_SOURCE : Stage.WRITING;
    }
    boolean unmarked = hasMarkers && held.bytes() < outbox.position();
    return unmarked || outbox.leftBytes() > 0 ? Stage.DRAINING : Stage.CONFIRMING;
  }
}
