package org.enablegrid.transfer.internal.remote.block;

import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.wire.MalformedFrameException;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** A listing made at a site, which may send no more than was asked for. */
final class RemoteListing extends RemoteHandle implements Listing {
  private final Listing.Events events;
  private final int rootCount;
  private long requested;

  RemoteListing(ClientSession owner, List<FilePath> roots, int depth, Listing.Events events) {
    super(owner, events::failed);
    this.events = events;
    this.rootCount = roots.size();
    owner.requests().list(id, roots, depth);
  }

  @Override
  public void request(int entries) {
    requested += entries;
    owner.requests().more(id, entries);
  }

  @Override
  public void close() {
    release(false);
  }

  @Override
  public void entry(int root, FileInfo info) {
    events.entry(checked(root), info);
  }

  @Override
  public void unreadable(int root, FilePath path, TransferException failure) {
    events.unreadable(checked(root), path, owner.fromSite(failure));
  }

  private int checked(int root) {
    if (root >= rootCount || requested-- == 0) {
      throw new MalformedFrameException("an entry that was not asked for");
    }
    return root;
  }

  @Override
  public void listed() {
    finish();
    events.listed();
  }
}
