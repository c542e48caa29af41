package org.enablegrid.transfer.internal.activity;

import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.ForwardingEndpoint;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.meter.TransferMeters;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** A server's files, with what is read and written told to an activity. Lives on the loop. */
public final class CountedFiles extends ForwardingEndpoint {
  private final Activity activity;

  public CountedFiles(Endpoint files, Activity activity) {
    super(files);
    this.activity = activity;
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    return source.list(roots, depth, events);
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    return source.read(file, new Reading(file, events));
  }

  @Override
  public SourceFile readArriving(FileInfo file, SourceFile.Events events) {
    return source.readArriving(file, new Reading(file, events));
  }

  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    boolean isFile = placement.info().kind() != FileInfo.Kind.DIRECTORY;
    return new CountedSink(
        activity, placement.info(), isFile, events, own -> source.write(placement, own));
  }

  @Override
  public SinkFile join(FileInfo file, String mark, SinkFile.Events events) {
    return new CountedSink(activity, file, false, events, own -> source.join(file, mark, own));
  }

  /** A file counts once any of it is read, since a client may want only a part. */
  private final class Reading implements SourceFile.Events {
    private final Activity.OpenFile file;
    private final SourceFile.Events events;
    private boolean counted;

    Reading(FileInfo info, SourceFile.Events events) {
      this.file = activity.opened(info);
      this.events = events;
    }

    private void count() {
      if (!counted) {
        counted = true;
        activity.fileCopied();
      }
    }

    @Override
    public void block(Block block) {
      count();
      activity.moved(file, TransferMeters.Flow.SEND, block.range().length());
      events.block(block);
    }

    @Override
    public void digested(Range range, int crc) {
      activity.passed(file, range.length());
      events.digested(range, crc);
    }

    @Override
    public void sealed(int wholeCrc) {
      count();
      events.sealed(wholeCrc);
    }

    @Override
    public void failed(TransferException failure) {
      activity.fileFailed(failure);
      events.failed(failure);
    }
  }
}
