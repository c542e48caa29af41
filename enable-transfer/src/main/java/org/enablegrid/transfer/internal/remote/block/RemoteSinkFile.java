package org.enablegrid.transfer.internal.remote.block;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.wire.MalformedFrameException;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.jspecify.annotations.Nullable;

/** A file, link or directory made at a site. */
final class RemoteSinkFile extends RemoteHandle implements SinkFile {
  private final SinkFile.Events events;
  private @Nullable CompletableFuture<String> mark;
  private boolean wanted;

  RemoteSinkFile(ClientSession owner, Placement placement, SinkFile.Events events) {
    super(owner, events::failed);
    this.events = events;
    owner.requests().openSink(id, placement);
  }

  /** Joins a file that is shared. */
  RemoteSinkFile(ClientSession owner, FileInfo file, String mark, SinkFile.Events events) {
    super(owner, failure -> events.failed(owner.atHost(failure)));
    this.events = events;
    owner.requests().join(id, file, mark);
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
  public CompletableFuture<String> share() {
    mark = new CompletableFuture<>();
    owner.requests().share(id);
    return mark;
  }

  @Override
  public void shared(String given) {
    if (mark != null) {
      mark.complete(given);
    }
  }

  @Override
  public void adopt(Range range, int crc) {
    owner.requests().adopt(id, range, crc);
  }

  @Override
  public void placed(Range range, int crc) {
    events.placed(range, crc);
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
