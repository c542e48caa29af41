package org.enablegrid.transfer.internal.composite;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows which members are there: tries those that are down, and notices those that fall silent. */
final class Roster {
  /** A member that owes an answer, and has sent nothing for this long, is asked if it is there. */
  private static final long QUIET_NANOS = 1_000_000_000;

  /** Its session would take half a minute to give up, which others need not wait for. */
  private static final long SILENT_NANOS = 5_000_000_000L;

  private static final Logger LOG = LoggerFactory.getLogger(Roster.class);

  final Loop loop;
  final List<Replica> replicas;
  final List<Member> members = new ArrayList<>();

  private final BiConsumer<Location, String> onBypassed;
  private final Runnable onChange;
  private final Set<Object> reported = new HashSet<>();
  private boolean closed;

  /**
   * @param onChange is told that a member has come or gone
   */
  Roster(
      Loop loop,
      List<Replica> replicas,
      BiConsumer<Location, String> onBypassed,
      Runnable onChange) {
    this.loop = loop;
    this.replicas = List.copyOf(replicas);
    this.onBypassed = onBypassed;
    this.onChange = onChange;
    replicas.forEach(replica -> members.addAll(replica.members));
    members.forEach(member -> member.window.shareAmong(members.size()));
  }

  /** Whether the host would fail so for any file. */
  static boolean concernsHost(TransferException failure) {
    return switch (failure.code()) {
      case UNREACHABLE, UNAUTHENTICATED, INCOMPATIBLE, INTERNAL -> true;
      default -> false;
    };
  }

  /** Before new work. If every member has failed, each gets another chance at once. */
  void expectWork() {
    if (replicas.stream()
        .allMatch(each -> each.dropped || each.verdict(member -> member.failure) != null)) {
      members.forEach(Member::forgive);
    }
    probeThoseDue(System.nanoTime());
    members.stream().filter(Roster::owesNothing).forEach(Member::heard);
  }

  private static boolean owesNothing(Member member) {
    return member.state == Member.State.UP && member.leasedBytes == 0 && member.questions.isEmpty();
  }

  void tick(long nowNanos) {
    probeThoseDue(nowNanos);
    for (Member member : members) {
      if (owesNothing(member)) {
        member.heard();
      } else {
        watch(member, nowNanos - member.quietSinceNanos);
      }
    }
  }

  private void probeThoseDue(long nowNanos) {
    for (Replica replica : replicas) {
      for (Member member : replica.members) {
        if (member.state == Member.State.DOWN
            && !replica.dropped
            && nowNanos - member.retryAtNanos >= 0) {
          probe(member);
        }
      }
    }
  }

  private void watch(Member member, long quietNanos) {
    if (member.state == Member.State.UP && quietNanos > QUIET_NANOS + member.window.targetNanos()) {
      probe(member);
    } else if (member.state == Member.State.ASKED && quietNanos > SILENT_NANOS && isAnyUp()) {
      lost(
          member,
          new TransferException(
              TransferException.Code.UNREACHABLE,
              member.name + " does not answer; check that host and the path to it"));
    }
  }

  private boolean isAnyUp() {
    return replicas.stream()
        .anyMatch(
            each ->
                !each.dropped
                    && each.members.stream().anyMatch(member -> member.state == Member.State.UP));
  }

  boolean hasQuestions() {
    return members.stream().anyMatch(member -> !member.questions.isEmpty())
        || replicas.stream().anyMatch(replica -> !replica.waiting.isEmpty());
  }

  Replica replicaOf(Member member) {
    return replicas.stream()
        .filter(each -> each.members.contains(member))
        .findFirst()
        .orElseThrow();
  }

  /** The member gets no new lease until it has answered. */
  void probe(Member member) {
    if (closed) {
      return;
    }
    member.state = Member.State.ASKED;
    member.heard();
    loop.when(
        member.endpoint.stat(replicaOf(member).probedPath),
        found -> answered(member),
        why -> {
          if (concernsHost(why)) {
            lost(member, why);
          } else {
            answered(member);
          }
        });
  }

  private void answered(Member member) {
    if (!closed) {
      member.state = Member.State.UP;
      member.failure = null;
      member.heard();
      replicaOf(member).hasAnswered = true;
      changed(member, List.of());
    }
  }

  /** Its leases and questions go to the others. */
  void lost(Member member, TransferException why) {
    if (!closed && member.state != Member.State.DOWN) {
      LOG.debug("{} is left out for now", member.name, why);
      member.wentDown(why);
      List.copyOf(member.leases).forEach(Lease::giveBack);
      changed(member, List.copyOf(member.questions));
    }
  }

  private void changed(Member member, List<Question> unanswered) {
    unanswered.forEach(Question::ask);
    List.copyOf(replicaOf(member).waiting).forEach(Question::ask);
    // When all are down, the failure of the work says so.
    if (isAnyUp()) {
      for (Member each : members) {
        if (each.failure != null) {
          report(each, replicaOf(each).locate(FilePath.ROOT), each.failure.getMessage());
        }
      }
    }
    onChange.run();
  }

  /** No file is read from it any more. */
  void drop(Replica replica, Location file, String reason) {
    if (!replica.dropped) {
      replica.dropped = true;
      onBypassed.accept(file, reason);
      onChange.run();
    }
  }

  /** Tells the user once of each member or replica. */
  void report(Object subject, Location where, String reason) {
    if (reported.add(subject)) {
      onBypassed.accept(where, reason);
    }
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    members.forEach(member -> List.copyOf(member.questions).forEach(Question::end));
    replicas.forEach(replica -> List.copyOf(replica.waiting).forEach(Question::end));
  }
}
