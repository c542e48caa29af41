package org.enablegrid.transfer.internal.wire;

import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;

/**
 * What a host is asked to do for a transfer that a sibling runs: to be one end of a pair.
 *
 * @param peer the other end: one host of the other site, with that site's grant
 * @param sending whether the host sends the file to its peer, and does not fetch it from there
 * @param streams 0 to follow advice
 * @param bufferBytes -1 to follow advice
 */
public record Carriage(
    Site peer, boolean sending, boolean encrypted, int streams, int bufferBytes) {
  public static Carriage of(Site peer, boolean sending, TransferRequest request) {
    return new Carriage(
        peer,
        sending,
        request.encrypted(),
        request.streams().orElse(0),
        request.bufferBytes().orElse(-1));
  }

  /** A request that stands for how the pair's session is to be tuned. */
  public TransferRequest tuning() {
    Location there = Location.of(peer.name(), FilePath.ROOT);
    TransferRequest request = TransferRequest.copy(there, there).withEncryption(encrypted);
    request = streams == 0 ? request : request.withStreams(streams);
    return bufferBytes < 0 ? request : request.withBufferBytes(bufferBytes);
  }

  FrameWriter write(FrameWriter frame) {
    return OrderFields.site(frame, peer)
        .flag(sending)
        .flag(encrypted)
        .number(streams)
        .number(bufferBytes + 1L);
  }

  static Carriage read(FrameReader frame) {
    return new Carriage(
        OrderFields.site(frame),
        frame.flag(),
        frame.flag(),
        frame.number(TransferRequest.MAX_STREAMS),
        frame.smallNumber() - 1);
  }
}
