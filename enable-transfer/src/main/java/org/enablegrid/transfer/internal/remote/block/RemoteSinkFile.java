package org.enablegrid.transfer.internal.remote.block;

import java.time.Instant;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.wire.MalformedFrameException;
import org.enablegrid.transfer.model.FileResult;

/** A file, link or directory made at a site. */
final class RemoteSinkFile extends RemoteHandle implements SinkFile {
  private final SinkFile.Events events;
  private boolean wanted;

  RemoteSinkFile(ClientSession owner, Placement placement, SinkFile.Events events) {
    super(owner, events::failed);
    this.events = events;
    owner.requests().openSink(id, placement);
  }

  @Override
  public void write(Block block) {
    owner.session().send(id, block);
  }

  @Override
  public void keep(Range range, int crc) {
    owner.requests().keep(id, range, crc);
  }

  @Override
  public void endAt(long sizeBytes, Instant modified) {
    owner.requests().endAt(id, sizeBytes, modified);
  }

  @Override
  public void commit(int wholeCrc) {
    owner.requests().commit(id, wholeCrc);
  }

  @Override
  public void close(boolean discard) {
    release(discard);
  }

  @Override
  public void wanted(List<Range> held) {
    if (wanted) {
      throw new MalformedFrameException("a second answer to one request");
    }
    wanted = true;
    events.wanted(held);
  }

  @Override
  public void stored(long bytes, boolean kept) {
    events.stored(bytes, kept);
  }

  @Override
  public void lost(Range range) {
    events.lost(range);
  }

  @Override
  public void ended(FileResult.Outcome outcome) {
    finish();
    events.ended(outcome);
  }
}
