package org.enablegrid.transfer.internal.stripe;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Carrier;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * Ranges that this process carries: it reads them from a source, and writes them to a joined file.
 */
public final class DirectLoad implements Carrier.Load {
  /** As {@link Source#read}. */
  public interface From {
    SourceFile read(FileInfo file, SourceFile.Events events);
  }

  /** As {@link Sink#join}. */
  public interface To {
    SinkFile join(FileInfo file, String mark, SinkFile.Events events);
  }

  private static final int MAX_RANGES = 1 << 16;

  private record Underway(Range range, CrcLedger read, CrcLedger placed) {}

  private final Carrier.Job job;
  private final Carrier.Events events;
  private final TreeMap<Long, Underway> byOffset = new TreeMap<>();
  private final SourceFile file;
  private final SinkFile copy;

  public DirectLoad(From from, To to, Carrier.Job job, Carrier.Events events) {
    this.job = job;
    this.events = events;
    Ends ends = new Ends();
    this.file = from.read(job.file(), ends);
    this.copy = to.join(job.file().withPath(job.copy()), job.mark(), ends);
  }

  @Override
  public void carry(Range range) {
    if (range.length() == 0 || byOffset.size() >= MAX_RANGES) {
      throw new IllegalArgumentException(
          "a range is empty, or more than " + MAX_RANGES + " are under way");
    }
    byOffset.put(range.offset(), new Underway(range, new CrcLedger(), new CrcLedger()));
    file.read(range);
  }

  @Override
  public void close() {
    file.close();
    copy.close(false);
  }

  /** Null for a block that was sent twice, and whose range is done. */
  private @Nullable Underway around(Range block) {
    Map.Entry<Long, Underway> before = byOffset.floorEntry(block.offset());
    return before != null && before.getValue().range.contains(block) ? before.getValue() : null;
  }

  private final class Ends implements SourceFile.Events, SinkFile.Events {
    @Override
    public void wanted(List<Range> held) {
      events.joined();
    }

    @Override
    public void block(Block block) {
      Underway underway = around(block.range());
      if (underway == null) {
        block.release();
      } else {
        underway.read.addMissing(block);
        copy.write(block);
      }
    }

    @Override
    public void lost(Range range) {
      if (around(range) != null) {
        file.read(range);
      }
    }

    /** A block that is read again may be cut smaller. Then either it or all its pieces count. */
    @Override
    public void placed(Range range, int crc) {
      Underway underway = around(range);
      if (underway == null
          || !underway.placed.addIfMissing(range, crc)
          || underway.placed.coveredBytes() < underway.range.length()) {
        return;
      }
      byOffset.remove(underway.range.offset());
      if (underway.placed.wholeCrc() == underway.read.wholeCrc()) {
        events.placed(underway.range, underway.read.wholeCrc());
      } else {
        failed(
            new TransferException(
                TransferException.Code.CORRUPT,
                "what was written of "
                    + job.copy()
                    + " is not what was read; check the disks and memory at both ends"));
      }
    }

    @Override
    public void failed(TransferException failure) {
      close();
      events.failed(failure);
    }

    @Override
    public void digested(Range range, int crc) {}

    @Override
    public void sealed(int wholeCrc) {}

    @Override
    public void stored(long bytes, boolean kept) {}

    @Override
    public void ended(FileResult.Outcome outcome) {}
  }
}
