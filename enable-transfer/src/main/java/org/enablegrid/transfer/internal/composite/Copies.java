package org.enablegrid.transfer.internal.composite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.FileVersions;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * The copies of one file, of which one is the reference: it decides what the file holds. That is
 * the first that can be read, and it stays so while it can.
 */
final class Copies {
  private final Roster roster;
  private final FileInfo described;
  private final Runnable onNews;
  private final List<Copy> copies = new ArrayList<>(1);
  private @Nullable Copy reference;
  private boolean everChosen;

  /**
   * @param described the file as the pool listed it
   */
  Copies(Roster roster, FileInfo described, Runnable onNews) {
    this.roster = roster;
    this.described = described;
    this.onNews = onNews;
    roster.replicas.forEach(replica -> copies.add(new Copy(replica)));
    // Every read checks the version, but an empty file is never read.
    if (copies.size() == 1 && described.sizeBytes() > 0) {
      Copy only = copies.get(0);
      only.describe(described.withPath(only.replica.resolve(described.path())));
    }
  }

  /** The copy that a member can serve just now, if any. */
  @Nullable Copy servedBy(Member member) {
    for (Copy copy : copies) {
      if (copy.replica.members.contains(member)) {
        return copy.isReadable() && copy.objectionTo(member) == null ? copy : null;
      }
    }
    return null;
  }

  /**
   * Takes in all that has happened, and gives the reference; null until that is known.
   *
   * @throws TransferException if the file has changed, or no copy is left
   */
  @Nullable Copy choose() throws TransferException {
    copies.forEach(this::lookUp);
    Copy before = reference;
    if (before != null && !before.isReadable()) {
      TransferException why = before.objection();
      if (why != null && isChange(why)) {
        throw why;
      }
      reference = null;
    }
    Copy chosen = reference != null ? reference : first();
    reference = chosen;
    if (chosen != null) {
      everChosen = true;
      copies.forEach(copy -> compareSizes(chosen, copy));
    }
    return chosen;
  }

  private static boolean isChange(TransferException failure) {
    return failure.code() == TransferException.Code.SOURCE_CHANGED
        || failure.code() == TransferException.Code.NOT_FOUND;
  }

  private void lookUp(Copy copy) {
    boolean hostIsBack = copy.replica.verdict(member -> member.failure) == null;
    if (copy.failure != null && Roster.concernsHost(copy.failure) && hostIsBack) {
      copy.failure = null;
    }
    if (copy.isDescribed()
        || copy.lookup != null
        || copy.replica.dropped
        || copy.objection() != null) {
      return;
    }
    Query<Optional<FileInfo>> lookup = Query.stat(roster, copy.replica, described.path());
    copy.lookup = lookup;
    roster.loop.when(lookup.answer, found -> found(copy, found), why -> lookedUp(copy, why));
    lookup.ask();
  }

  private void found(Copy copy, Optional<FileInfo> found) {
    if (found.isEmpty()) {
      lookedUp(copy, Failures.notFound(name(copy)));
    } else if (found.get().kind() != FileInfo.Kind.FILE) {
      lookedUp(
          copy,
          new TransferException(
              TransferException.Code.NOT_FOUND,
              name(copy) + " is not a regular file; check the path"));
    } else {
      copy.describe(found.get());
      lookedUp(copy, null);
    }
  }

  private void lookedUp(Copy copy, @Nullable TransferException failure) {
    copy.lookup = null;
    copy.failure = failure;
    onNews.run();
  }

  private @Nullable Copy first() throws TransferException {
    TransferException firstObjection = null;
    // Only the replica that listed the file can be held to its time and version.
    boolean listedIt = !everChosen;
    for (Copy copy : copies) {
      if (copy.replica.dropped) {
        continue;
      }
      TransferException why = copy.objection();
      if (why != null) {
        firstObjection = firstObjection == null ? why : firstObjection;
        listedIt &= !(copy.replica.hasAnswered && Roster.concernsHost(why));
      } else if (!copy.isDescribed()) {
        return null;
      } else if (listedIt ? isAsListed(copy) : copy.info().sizeBytes() == described.sizeBytes()) {
        return copy;
      } else if (listedIt || firstObjection == null) {
        throw Failures.changed(name(copy));
      } else {
        dropForSize(copy, "the source has");
      }
    }
    // The first replica is never dropped, so it has given its reason.
    throw requireNonNull(firstObjection);
  }

  private boolean isAsListed(Copy copy) {
    return FileVersions.isUnchanged(described, copy.info());
  }

  private void compareSizes(Copy chosen, Copy copy) {
    if (copy.isReadable() && copy.info().sizeBytes() != described.sizeBytes()) {
      if (precedes(chosen, copy)) {
        dropForSize(copy, name(chosen) + " has");
      } else {
        differ(copy, chosen, "in size");
      }
    }
  }

  private void dropForSize(Copy copy, String otherHas) {
    drop(
        copy,
        "it has "
            + copy.info().sizeBytes()
            + " bytes, and "
            + otherHas
            + " "
            + described.sizeBytes());
  }

  private void drop(Copy copy, String reason) {
    roster.drop(copy.replica, name(copy), reason + "; replace that replica");
  }

  private boolean precedes(Copy one, Copy other) {
    return copies.indexOf(one) < copies.indexOf(other);
  }

  /** Drops the one that was named later. */
  void differ(Copy one, Copy other, String how) {
    boolean oneDecides = precedes(one, other);
    drop(oneDecides ? other : one, "it differs from " + name(oneDecides ? one : other) + " " + how);
  }

  /** Once the file is whole, so that a failure of all is told only as the file's. */
  void reportUnused() {
    for (Copy copy : copies) {
      if (copy.failure != null && !Roster.concernsHost(copy.failure)) {
        roster.report(copy.replica, name(copy), copy.failure.getMessage());
      }
      copy.excluded.forEach(
          (member, why) -> roster.report(member, name(copy), explain(copy, member, why)));
    }
  }

  private String explain(Copy copy, Member member, TransferException why) {
    return isChange(why) && copy.equals(reference)
        ? member.name
            + " does not see the file that the other hosts see; check that they share a file system"
        : why.getMessage();
  }

  Location name(Copy copy) {
    return copy.replica.locate(described.path());
  }

  void close() {
    for (Copy copy : copies) {
      if (copy.lookup != null) {
        copy.lookup.end();
      }
    }
  }
}
