package org.enablegrid.transfer.internal.wire;

import java.util.List;

/**
 * What one end has received. It acknowledges frames and blocks, and is the session's heartbeat.
 *
 * @param paused whether it has had to stop reading since its last status, as its disk is behind
 * @param allowedStreams this session's share of the streams that it will bear
 */
record Status(long frames, boolean paused, int allowedStreams, List<Received> streams) {
  /** Whole blocks, and all bytes, that one stream has delivered. */
  record Received(int streamId, long blocks, long bytes) {}

  byte[] toFrame() {
    return new FrameWriter(FrameType.STATUS)
        .number(frames)
        .flag(paused)
        .number(allowedStreams)
        .list(
            streams,
            (frame, stream) ->
                frame.number(stream.streamId).number(stream.blocks).number(stream.bytes))
        .toFrame();
  }

  static Status read(FrameReader frame) {
    return new Status(
        frame.number(),
        frame.flag(),
        frame.smallNumber(),
        frame.list(stream -> new Received(stream.smallNumber(), stream.number(), stream.number())));
  }
}
