package org.enablegrid.transfer.internal.composite;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.enablegrid.transfer.internal.engine.Backoff;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** One copy of the files, and the hosts that share it. Lives on the loop. */
public final class Replica {
  final List<Member> members;

  /** The questions for which no host is up yet. */
  final Set<Question> waiting = new LinkedHashSet<>();

  /** Whether it was found to differ from a replica named before it. */
  boolean dropped;

  boolean hasAnswered;

  /** What its hosts are asked about to see if they are there. A token may not allow the root. */
  FilePath probedPath;

  private final Location location;
  private final FilePath root;

  /** Describes every file while it lasts, as hosts may see a change at different times. */
  private @Nullable Member describer;

  /**
   * @param root where {@code location} lies in the members; the pool's paths start there
   */
  public Replica(Location location, FilePath root, List<Member> members) {
    this.location = location;
    this.root = root;
    this.probedPath = root;
    this.members = List.copyOf(members);
  }

  /** The members' name for a path of the pool. */
  FilePath resolve(FilePath path) {
    return root.resolve(path);
  }

  /** The user's name for a path of the pool. */
  Location locate(FilePath path) {
    return location.resolve(path);
  }

  /** The host to ask just now, if there is one. */
  @Nullable Member hostFor(Question question) {
    boolean describes = question.describes();
    if (describes && describer != null && describer.failure == null) {
      return describer.state == Member.State.DOWN ? null : describer;
    }
    Member best = null;
    for (Member member : members) {
      // An only host has no rival whose answer could come sooner.
      boolean ready =
          member.state == Member.State.UP || (members.size() == 1 && member.failure == null);
      if (ready
          && question.objectionTo(member) == null
          && (best == null || member.questions.size() < best.questions.size())) {
        best = member;
      }
    }
    describer = describes ? best : describer;
    return best;
  }

  /** Why no host can serve; null while one may. What a host says outweighs another's silence. */
  @Nullable TransferException verdict(Function<Member, @Nullable TransferException> objections) {
    TransferException verdict = null;
    for (Member member : members) {
      TransferException why = objections.apply(member);
      if (why == null) {
        return null;
      }
      verdict = verdict == null || Backoff.isOutage(verdict) ? why : verdict;
    }
    return verdict;
  }
}
