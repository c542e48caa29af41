package org.enablegrid.transfer.internal.remote.block;

import java.util.function.BiConsumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.local.CheckedSourceFile;
import org.enablegrid.transfer.internal.wire.Requests;

/** A file read at a site, which sends again by itself the blocks that are lost on the way. */
final class RemoteSourceFile extends RemoteHandle implements SourceFile {
  private final SourceFile.Events events;

  RemoteSourceFile(
      ClientSession owner, SourceFile.Events events, BiConsumer<Requests, Integer> open) {
    super(owner, events::failed);
    this.events = events;
    open.accept(owner.requests(), id);
  }

  @Override
  public void read(Range range) {
    if (CheckedSourceFile.asksForChecks(range)) {
      owner.session().markOnDemand();
    }
    owner.requests().read(id, range);
  }

  @Override
  public void digest(Range range) {
    owner.requests().digest(id, range);
  }

  @Override
  public void close() {
    release(false);
  }

  @Override
  public void block(Block block) {
    events.block(block);
  }

  @Override
  public void digested(Range range, int crc) {
    events.digested(range, crc);
  }

  @Override
  public void sealed(int wholeCrc) {
    events.sealed(wholeCrc);
  }
}
