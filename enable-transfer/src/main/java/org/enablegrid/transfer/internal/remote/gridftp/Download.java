package org.enablegrid.transfer.internal.remote.gridftp;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.local.CheckedSourceFile;
import org.enablegrid.transfer.internal.remote.foreign.PieceSums;
import org.enablegrid.transfer.internal.remote.foreign.RangedSource;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * A file being read from a server: in extended block mode where the server can dial us, and else as
 * parallel ranges. It is sealed when it is unchanged and has the server's checksum. Lives on the
 * loop.
 */
final class Download implements SourceFile {
  /** Keeps a restart marker within the line that a server takes. */
  private static final int MOST_RANGES = 24;

  private final Server server;
  private final RangedSource rangedSource;
  private final FileInfo file;
  private final Events events;
  private final PieceSums sums = new PieceSums();
  private RangeSet queued = new RangeSet();
  private @Nullable BlockFetch fetch;
  private @Nullable SourceFile ranges;
  private @Nullable CompletableFuture<String> checksum;
  private boolean advancePosted;
  private boolean seenUnchanged;
  private boolean onDemand;
  private boolean straight;
  private boolean sealing;
  private boolean closed;

  Download(Server server, RangedSource rangedSource, FileInfo file, Events events) {
    this.server = server;
    this.rangedSource = rangedSource;
    this.file = file;
    this.events = events;
    server.openFiles.incrementAndGet();
    advanceSoon();
  }

  static boolean isSame(FileInfo before, FileInfo now) {
    return now.sizeBytes() == before.sizeBytes()
        && now.modified().equals(before.modified())
        && now.version() == before.version();
  }

  static void checkUnchanged(FileInfo before, Optional<FileInfo> found) throws TransferException {
    if (found.filter(now -> isSame(before, now)).isEmpty()) {
      throw Faults.changed(before.path());
    }
  }

  @Override
  public void feeds(SinkFile destination, FilePath path) {
    straight = destination instanceof Upload upload && upload.takesStraight(server, file);
    if (!straight && !server.sendsBlocks()) {
      ranges().feeds(destination, path);
    }
  }

  @Override
  public void read(Range range) {
    onDemand |= CheckedSourceFile.asksForChecks(range);
    if (straight) {
      return;
    }
    if (onDemand || !server.sendsBlocks()) {
      ranges().read(range);
    } else {
      queued.add(range);
      advanceSoon();
    }
  }

  @Override
  public void digest(Range range) {
    ranges().digest(range);
  }

  @Override
  public void digest(Range range, int knownCrc) {
    server.loop.execute(() -> digested(range, knownCrc));
  }

  private SourceFile ranges() {
    if (ranges == null) {
      ranges = rangedSource.read(file, new PassiveRanges(server, file), new RangeEvents());
    }
    return ranges;
  }

  /** All that is asked for in one turn of the loop goes into one retrieval. */
  private void advanceSoon() {
    if (!advancePosted) {
      advancePosted = true;
      server.loop.execute(
          () -> {
            advancePosted = false;
            advance();
          });
    }
  }

  private void advance() {
    if (closed || straight || fetch != null) {
      return;
    }
    if (!queued.isEmpty()) {
      fetchQueued();
    } else if (!sealing && !onDemand && sums.coveredBytes() == file.sizeBytes()) {
      sealing = true;
      server.loop.when(
          checksum().thenComposeAsync(this::confirm, server.loop), this::seal, this::fail);
    }
  }

  private void fetchQueued() {
    RangeSet wanted = new RangeSet();
    RangeSet arrived = new RangeSet();
    List<Range> all = queued.ranges();
    queued = new RangeSet();
    for (int i = 0; i < all.size(); i++) {
      (i < MOST_RANGES ? wanted : queued).add(all.get(i));
    }
    BlockFetch started =
        new BlockFetch(
            server,
            file,
            wanted,
            block -> {
              arrived.add(block.range());
              arrived(block);
            });
    fetch = started;
    server.loop.when(
        server.sessions.submit(started::run),
        outcome ->
            fetched(
                started,
                outcome,
                wanted.ranges().stream()
                    .flatMap(range -> range.without(arrived.ranges()).stream())
                    .toList()),
        this::fail);
  }

  private void fetched(BlockFetch ended, BlockFetch.Outcome outcome, List<Range> missing) {
    fetch = null;
    seenUnchanged = outcome == BlockFetch.Outcome.DONE;
    if (seenUnchanged && !missing.isEmpty()) {
      fail(Faults.truncated(file.path()));
    } else if (!closed) {
      if (ended.checksum() != null) {
        checksum = CompletableFuture.completedFuture(ended.checksum());
      }
      missing.forEach(this::read);
      advance();
    }
  }

  private void arrived(Block block) {
    if (closed) {
      block.release();
      return;
    }
    if (checksum == null && !onDemand && file.sizeBytes() > BlockFetch.SMALL_FILE_BYTES) {
      // The server sums the file while it sends it.
      checksum = checksum();
    }
    if (!onDemand) {
      sums.add(block);
    }
    events.block(block.seenFirst(server.loop, Kind.RECEIVED, file.path()));
  }

  private void digested(Range range, int crc) {
    if (!closed) {
      sums.addUnseen(range, crc);
      events.digested(range, crc);
      advance();
    }
  }

  /** Empty where the server has none, or we have none to compare with it. */
  private CompletableFuture<String> checksum() {
    if (file.sizeBytes() == 0 || sums.hasUnseen()) {
      return CompletableFuture.completedFuture("");
    }
    return checksum != null
        ? checksum
        : server.sessions.submitFirst(session -> new FileTree(session).adler32(file.path()));
  }

  /** Looks at the file again, unless that was done after its last byte and the checksums agree. */
  private CompletableFuture<Boolean> confirm(String adler32) {
    boolean agrees = adler32.isEmpty() || adler32.equals(sums.adler32());
    if (agrees && seenUnchanged && ranges == null) {
      return CompletableFuture.completedFuture(true);
    }
    return server.sessions.submitFirst(
        session -> {
          checkUnchanged(file, new FileTree(session).stat(file.path()));
          return agrees;
        });
  }

  private void seal(boolean agrees) {
    if (!agrees) {
      fail(Faults.mismatch(file.path()));
    } else if (!closed) {
      events.sealed(sums.crc32c());
    }
  }

  private void fail(TransferException failure) {
    if (!closed) {
      close();
      events.failed(failure);
    }
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    server.openFiles.decrementAndGet();
    if (fetch != null) {
      fetch.cancel();
    }
    if (ranges != null) {
      ranges.close();
    }
  }

  private final class RangeEvents implements Events {
    @Override
    public void block(Block block) {
      arrived(block);
      advance();
    }

    @Override
    public void digested(Range range, int crc) {
      Download.this.digested(range, crc);
    }

    @Override
    public void sealed(int wholeCrc) {}

    @Override
    public void failed(TransferException failure) {
      fail(failure);
    }
  }
}
