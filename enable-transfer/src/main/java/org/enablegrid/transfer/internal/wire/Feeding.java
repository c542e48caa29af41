package org.enablegrid.transfer.internal.wire;

import java.util.List;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Site;

/**
 * Where one destination of a replication fetches its files.
 *
 * @param transferId the transfer that writes there
 * @param directory where the files land
 * @param limitBytesPerSecond 0 for no limit
 * @param relays in the order to try them; after the last comes the transfer's own source
 */
public record Feeding(
    String transferId,
    FilePath directory,
    boolean encrypted,
    long limitBytesPerSecond,
    List<Relay> relays) {

  /** Another destination, with a grant to read there, and the directory in which its files land. */
  public record Relay(Site site, FilePath directory) {}

  public Feeding withRelays(List<Relay> others) {
    return new Feeding(transferId, directory, encrypted, limitBytesPerSecond, others);
  }

  FrameWriter write(FrameWriter frame) {
    return frame
        .text(transferId)
        .path(directory)
        .flag(encrypted)
        .number(limitBytesPerSecond)
        .list(relays, (out, relay) -> OrderFields.site(out, relay.site).path(relay.directory));
  }

  static Feeding read(FrameReader frame) {
    return new Feeding(
        frame.text(),
        frame.path(),
        frame.flag(),
        frame.number(),
        frame.list(in -> new Relay(OrderFields.site(in), in.path())));
  }
}
