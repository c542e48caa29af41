package org.enablegrid.transfer.internal.serve;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.enablegrid.internal.net.Listener;
import org.enablegrid.model.Subnet;
import org.enablegrid.transfer.internal.activity.AuditLog;
import org.enablegrid.transfer.internal.local.Oversight;
import org.enablegrid.transfer.internal.local.SharedRate;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.ServerGuards;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;

/**
 * What a server's operator imposes on every token.
 *
 * @param networks those from which it takes connections; if empty, all
 * @param minFreeBytes 0 for no floor
 */
public record Guards(
    boolean readOnly,
    boolean encryptionRequired,
    List<Subnet> networks,
    SharedRate rate,
    long minFreeBytes,
    AuditLog audit) {
  private static final long LEAST_WAITING_BYTES = 256 << 10;
  private static final int WAITING_PER_SECOND = 4;

  /** The second argument is as for an {@link AuditLog}. */
  public static Guards of(ServerGuards asked, @Nullable Consumer<String> everyLine) {
    return new Guards(
        asked.readOnly(),
        asked.encryptionRequired(),
        asked.allowedNetworks(),
        new SharedRate(asked.maxBytesPerSecond().orElse(0)),
        asked.minFreeBytes(),
        new AuditLog(everyLine, System::nanoTime));
  }

  /** Has the listener turn other networks away, and report to the audit log. */
  void register(Listener listener) {
    listener.auditWith(audit);
    if (!networks.isEmpty()) {
      listener.admitOnly(this::admits);
    }
  }

  private boolean admits(InetAddress address) {
    boolean allowed = networks.stream().anyMatch(network -> network.contains(address));
    if (!allowed) {
      audit.turnedAway(
          "tcp",
          address,
          null,
          new TransferException(
              TransferException.Code.PERMISSION_DENIED, "it is in no allowed network"));
    }
    return allowed;
  }

  /** Under a total rate, little may wait for its turn, or the network would see long bursts. */
  long receiveMemoryBytes(long shareBytes) {
    long bytesPerSecond = rate.cap(0);
    return bytesPerSecond == 0
        ? shareBytes
        : Math.min(shareBytes, Math.max(LEAST_WAITING_BYTES, bytesPerSecond / WAITING_PER_SECOND));
  }

  /** Passes if the storage can keep the floor. Blocks. */
  public void checkKeptBy(Storage storage) throws IOException {
    if (minFreeBytes > 0 && storage.freeBytes(FilePath.ROOT).isEmpty()) {
      throw new IOException(
          "this storage does not say how much space is free; implement freeBytes, or set no floor");
    }
  }

  Oversight oversight(AuditLog.Trail trail) {
    return new Oversight(
        rate, minFreeBytes, (deed, path, failure) -> note(trail, deed, path, failure));
  }

  private static void note(
      AuditLog.Trail trail,
      Oversight.Deed deed,
      FilePath path,
      @Nullable TransferException failure) {
    String action = deed.name().toLowerCase(Locale.ROOT);
    boolean destroys = deed == Oversight.Deed.DELETE || deed == Oversight.Deed.OVERWRITE;
    if (failure == null ? destroys : isNotable(deed, failure)) {
      trail.note(action, AuditLog.field("path", path), failure);
    } else if (failure == null && deed != Oversight.Deed.STAT) {
      trail.noteRoutine(action, path);
    }
  }

  /** A refusal; or a deletion that failed, and may have done a part. */
  private static boolean isNotable(Oversight.Deed deed, TransferException failure) {
    return switch (failure.code()) {
      case PERMISSION_DENIED, INVALID, NO_SPACE, STORAGE -> true;
      case NOT_FOUND -> false;
      default -> deed == Oversight.Deed.DELETE;
    };
  }
}
