package org.enablegrid.transfer.internal.composite;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** What is known of one file at one replica. */
final class Copy {
  final Replica replica;

  /** The hosts that have failed to read it. */
  final Map<Member, TransferException> excluded = new HashMap<>(1);

  /** Why the replica as a whole cannot serve it. */
  @Nullable TransferException failure;

  @Nullable Query<Optional<FileInfo>> lookup;
  private @Nullable FileInfo info;

  Copy(Replica replica) {
    this.replica = replica;
  }

  boolean isDescribed() {
    return info != null;
  }

  /** With the members' path. */
  FileInfo info() {
    return requireNonNull(info);
  }

  void describe(FileInfo found) {
    info = found;
  }

  void exclude(Member member, TransferException why) {
    excluded.put(member, why);
  }

  @Nullable TransferException objectionTo(Member member) {
    return excluded.getOrDefault(member, member.failure);
  }

  /** Why it cannot be read; null if it can, or may yet. */
  @Nullable TransferException objection() {
    return failure != null ? failure : replica.verdict(this::objectionTo);
  }

  boolean isReadable() {
    return info != null && !replica.dropped && objection() == null;
  }
}
