package org.enablegrid.transfer.internal.composite;

import static java.util.Objects.requireNonNull;

import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Something that any one host of a replica can answer. If that host is lost, another is asked. */
abstract class Question {
  final Roster roster;
  final Replica replica;
  private @Nullable Member host;
  private boolean ended;

  Question(Roster roster, Replica replica) {
    this.roster = roster;
    this.replica = replica;
  }

  abstract void askOf(Member member);

  /** No host of the replica is left to ask. The question has ended. */
  abstract void unanswerable(TransferException why);

  /** Closes what {@link #askOf} opened. */
  void withdraw() {}

  /** Whether the answer gives versions of files. */
  boolean describes() {
    return false;
  }

  /** Why the member cannot answer; null if it may. */
  @Nullable TransferException objectionTo(Member member) {
    return member.failure;
  }

  /** Asks, or asks anew. No answer comes within the call. */
  final void ask() {
    leaveHost();
    if (ended || roster.isClosed()) {
      return;
    }
    TransferException verdict = replica.verdict(this::objectionTo);
    if (verdict != null) {
      roster.loop.execute(() -> giveUp(verdict));
      return;
    }
    Member chosen = replica.hostFor(this);
    if (chosen == null) {
      replica.waiting.add(this);
    } else {
      host = chosen;
      chosen.questions.add(this);
      askOf(chosen);
    }
  }

  private void giveUp(TransferException why) {
    if (!ended) {
      end();
      unanswerable(why);
    }
  }

  /** The host that has the question. */
  final Member host() {
    return requireNonNull(host);
  }

  final boolean isWith(Member member) {
    return member.equals(host);
  }

  final void end() {
    ended = true;
    leaveHost();
  }

  private void leaveHost() {
    replica.waiting.remove(this);
    if (host != null) {
      host.questions.remove(this);
      host = null;
      withdraw();
    }
  }
}
