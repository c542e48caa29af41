package org.enablegrid.transfer.internal.relay;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.Sink;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.wire.Feeding;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file whose bytes come from the first relay that has them, and else from the source. The CRC
 * that commits it is always the source's own.
 */
final class FedFile implements SinkFile, SinkFile.Events {
  private static final Logger LOG = LoggerFactory.getLogger(FedFile.class);

  private final FedSink sink;
  private final FileInfo info;
  private final SinkFile.Events source;
  private final SinkFile stored;
  private final List<Range> asked = new ArrayList<>(1);
  private final CrcLedger received = new CrcLedger();
  private final Set<String> failedRelays = new HashSet<>();
  private List<Range> held = List.of();
  private @Nullable Fetch fetch;

  FedFile(FedSink sink, Sink storage, Placement placement, SinkFile.Events source) {
    this.sink = sink;
    this.info = placement.info();
    this.source = source;
    this.stored = storage.write(placement, this);
  }

  @Override
  public void wanted(List<Range> left) {
    held = left;
    if (sink.relayOtherThan(failedRelays).isEmpty()) {
      source.wanted(left);
      return;
    }
    asked.addAll(new Range(0, info.sizeBytes()).without(left));
    // Apart, so that no CRC of the source's spans both what is here and what is to come.
    List<Range> claimed = new ArrayList<>(left);
    claimed.addAll(asked);
    claimed.sort(Comparator.comparingLong(Range::offset));
    source.wanted(claimed);
    fetchTheRest();
  }

  /** What has been asked of the source stays with it. */
  void rerouted() {
    if (fetch != null) {
      failedRelays.clear();
      if (!sink.relayOtherThan(failedRelays)
          .map(relay -> relay.site().name())
          .equals(Optional.of(fetch.site))) {
        fetchTheRest();
      }
    }
  }

  private void fetchTheRest() {
    stopFetching();
    List<Range> rest = asked.stream().flatMap(range -> received.missing(range).stream()).toList();
    asked.clear();
    fetch = sink.relayOtherThan(failedRelays).map(Fetch::new).orElse(null);
    rest.forEach(this::lost);
  }

  @Override
  public void lost(Range range) {
    if (fetch == null) {
      source.lost(range);
    } else {
      asked.add(range);
      fetch.file.read(range);
    }
  }

  @Override
  public void write(Block block) {
    stored.write(block);
  }

  @Override
  public void keep(Range range, int crc) {
    if (range.without(held).isEmpty()) {
      stored.keep(range, crc);
    }
  }

  @Override
  public void commit(int wholeCrc) {
    stored.commit(wholeCrc);
  }

  @Override
  public void stored(long bytes, boolean kept) {
    source.stored(bytes, kept);
  }

  @Override
  public void ended(FileResult.Outcome outcome) {
    leave();
    source.ended(outcome);
  }

  @Override
  public void failed(TransferException failure) {
    if (failure.code() == TransferException.Code.CORRUPT) {
      sink.doubt(info.path());
    }
    leave();
    source.failed(failure);
  }

  @Override
  public void close(boolean discard) {
    leave();
    stored.close(discard);
  }

  private void leave() {
    stopFetching();
    sink.closed(this);
  }

  private void stopFetching() {
    if (fetch != null) {
      fetch.file.close();
      fetch = null;
    }
  }

  /** The file as one relay has it. */
  private final class Fetch implements SourceFile.Events {
    private final String site;
    private final SourceFile file;

    Fetch(Feeding.Relay relay) {
      this.site = relay.site().name();
      this.file = sink.open(relay, info, this);
    }

    @Override
    public void block(Block block) {
      received.addMissing(block);
      stored.write(block);
    }

    @Override
    public void digested(Range range, int crc) {}

    @Override
    public void sealed(int wholeCrc) {}

    @Override
    public void failed(TransferException failure) {
      LOG.debug("{} does not relay {}: {}", site, info.path(), failure.getMessage());
      failedRelays.add(site);
      fetchTheRest();
    }
  }
}
