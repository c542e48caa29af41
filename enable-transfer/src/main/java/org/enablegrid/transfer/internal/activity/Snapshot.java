package org.enablegrid.transfer.internal.activity;

import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.meter.TransferMeters;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;

/**
 * A server's transfer at one moment.
 *
 * @param peer who asked for it
 * @param path the deepest that holds all that it has opened
 * @param remote the other end of a copy that the server runs itself
 * @param bitsPerSecond of the last seconds while it runs; of all its time once it has ended
 * @param share how far it is, where that is known
 * @param failure once it has ended
 */
public record Snapshot(
    Activity.Protocol protocol,
    Grant grant,
    InetAddress peer,
    Instant started,
    Duration elapsed,
    FilePath path,
    Optional<Location> remote,
    long files,
    long failedFiles,
    long sentBytes,
    long receivedBytes,
    long bitsPerSecond,
    Optional<Share> share,
    Optional<TransferException> failure) {
  /**
   * Bytes done of a total.
   *
   * @param file the one file that the figures are of; empty if they are of the whole transfer
   */
  public record Share(Optional<FilePath> file, long doneBytes, long totalBytes) {}

  public String outcome() {
    return TransferMeters.outcomeOf(failure);
  }

  /** As {@code key=value} pairs. No user's text can end its value or the line. */
  String toLogLine() {
    return String.format(
        Locale.ROOT,
        "transfer protocol=%s peer=%s token=%s token_id=%s path=%s%s files=%d failed=%d"
            + " sent=%d received=%d seconds=%.3f outcome=%s%s",
        protocol.word(),
        peer.getHostAddress(),
        LogValues.quote(grant.label()),
        LogValues.quote(grant.id()),
        LogValues.quoteEscaped(path.toString()),
        remote.map(end -> " remote=" + LogValues.quoteEscaped(end.toString())).orElse(""),
        files,
        failedFiles,
        sentBytes,
        receivedBytes,
        elapsed.toMillis() / 1e3,
        outcome(),
        failure.map(why -> " error=" + LogValues.quote(why.getMessage())).orElse(""));
  }
}
