package org.enablegrid.transfer.internal.journal;

import java.time.Instant;
import java.util.UUID;
import org.enablegrid.transfer.model.FileInfo;

/**
 * What a journal tells the other hosts that write its file.
 *
 * @param mark drawn at random by the owner, and shown by whoever joins; empty once a later owner
 *     has the file to itself
 * @param sourceVersion stands for the source whose bytes other hosts were let write; 0 if none ever
 *     were
 * @param staleBytes from here on the file held only zeros when it was shared
 */
public record Sharing(String mark, long sourceVersion, long staleBytes) {
  public static final Sharing NEVER = new Sharing("", 0, 0);

  private static final long MIXER = 0x9E3779B97F4A7C15L;

  /** With a new mark. */
  public static Sharing of(FileInfo source, long staleBytes) {
    return new Sharing(UUID.randomUUID().toString(), versionOf(source), staleBytes);
  }

  private static long versionOf(FileInfo source) {
    Instant modified = source.modified();
    long modifiedNanos = modified.getEpochSecond() * 1_000_000_000L + modified.getNano();
    long hash = (source.version() * MIXER + source.sizeBytes()) * MIXER + modifiedNanos;
    return hash == 0 ? 1 : hash;
  }

  public boolean admits(String shown) {
    return !mark.isEmpty() && mark.equals(shown);
  }

  /**
   * Whether a host that was frozen in mid-write could still put other bytes than this source's into
   * the file.
   */
  public boolean endangers(FileInfo source) {
    return sourceVersion != 0 && sourceVersion != versionOf(source);
  }

  /** As a later owner keeps it, which admits nobody. */
  public Sharing inherited() {
    return new Sharing("", sourceVersion, 0);
  }
}
