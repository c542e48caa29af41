package org.enablegrid.transfer.internal.composite;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * A listing by the first replica that can give it. Until an entry has been passed on, another host
 * or replica takes over unseen. After that, a loss fails it, and its owner lists again.
 */
final class PooledListing implements Listing {
  private final Roster roster;
  private final List<FilePath> roots;
  private final int depth;
  private final Events events;
  private final Iterator<Replica> untried;
  private @Nullable Attempt attempt;

  /** What to tell if no replica does better than the first. */
  private @Nullable Runnable firstOutcome;

  private long requested;
  private boolean begun;
  private boolean closed;

  PooledListing(Roster roster, List<FilePath> roots, int depth, Events events) {
    this.roster = roster;
    this.roots = roots;
    this.depth = depth;
    this.events = events;
    this.untried = roster.replicas.stream().filter(replica -> !replica.dropped).toList().iterator();
    tryNext();
  }

  private void tryNext() {
    Attempt next = new Attempt(untried.next());
    attempt = next;
    next.ask();
  }

  private void passOver(Runnable outcome) {
    requireNonNull(attempt).end();
    firstOutcome = firstOutcome == null ? outcome : firstOutcome;
    if (begun) {
      outcome.run();
    } else if (untried.hasNext()) {
      tryNext();
    } else {
      firstOutcome.run();
    }
  }

  @Override
  public void request(int entries) {
    requested += entries;
    if (attempt != null && attempt.listing != null) {
      attempt.listing.request(entries);
    }
  }

  @Override
  public void close() {
    closed = true;
    requireNonNull(attempt).end();
  }

  private final class Attempt extends Question implements Events {
    private @Nullable Listing listing;
    private @Nullable Member lister;

    /** No other host can go on where a lost one stopped. */
    private @Nullable TransferException lostMidway;

    Attempt(Replica replica) {
      super(PooledListing.this.roster, replica);
    }

    @Override
    boolean describes() {
      return true;
    }

    @Override
    @Nullable TransferException objectionTo(Member member) {
      return lostMidway != null ? lostMidway : member.failure;
    }

    @Override
    void askOf(Member member) {
      lister = member;
      listing = member.endpoint.list(roots.stream().map(replica::resolve).toList(), depth, this);
      if (requested > 0) {
        listing.request((int) requested);
      }
    }

    @Override
    void withdraw() {
      requireNonNull(listing).close();
      listing = null;
      lostMidway = begun ? requireNonNull(lister).failure : null;
    }

    @Override
    void unanswerable(TransferException why) {
      passOver(() -> events.failed(why));
    }

    @Override
    public void entry(int root, FileInfo info) {
      host().heard();
      begun = true;
      events.entry(root, info);
    }

    @Override
    public void unreadable(int root, FilePath path, TransferException failure) {
      if (begun || roots.size() > 1) {
        begun = true;
        events.unreadable(root, path, failure);
        return;
      }
      passOver(
          () -> {
            events.unreadable(root, path, failure);
            if (!closed) {
              events.listed();
            }
          });
    }

    @Override
    public void listed() {
      close();
      events.listed();
    }

    @Override
    public void failed(TransferException failure) {
      if (Roster.concernsHost(failure)) {
        roster.lost(host(), failure);
      } else {
        unanswerable(failure);
      }
    }
  }
}
