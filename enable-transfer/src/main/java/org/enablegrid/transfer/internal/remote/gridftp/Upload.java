package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.remote.foreign.OrderedBlocks;
import org.enablegrid.transfer.internal.remote.foreign.TakenName;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * A file being written to a server: to a part, which gets the file's name once it has the right
 * size and checksum. Its blocks are wanted only when it has a session, so none waits in memory for
 * one. The handle lives on the loop, and {@link #run} on the session's thread.
 */
final class Upload implements OrderedBlocks.Destination {
  private record Origin(Server server, FileInfo file) {}

  private final Server server;
  private final Directories directories;
  private final Parts parts;
  private final Parts.Part part;
  private final IfExists ifExists;
  private final Events events;
  private final OrderedBlocks ordered;
  private final Outbox outbox;

  /** Completes once the source has been opened, and has had its chance to offer an origin. */
  private final CompletableFuture<Boolean> asked = new CompletableFuture<>();

  /** Whether the blocks have the CRC of their source. */
  private final CompletableFuture<Boolean> sealed = new CompletableFuture<>();

  private volatile FileInfo file;
  private volatile @Nullable Origin origin;
  private OptionalInt wholeCrc = OptionalInt.empty();
  private boolean closed;

  Upload(Server server, Directories directories, Parts parts, Placement placement, Events events) {
    this.server = server;
    this.directories = directories;
    this.parts = parts;
    this.file = placement.info();
    this.part = parts.of(file);
    this.ifExists = placement.ifExists();
    this.events = events;
    this.ordered = new OrderedBlocks(range -> report(() -> events.lost(range)));
    this.outbox = new Outbox(file.sizeBytes(), this::passed);
    server.openFiles.incrementAndGet();
    server.loop.when(
        part.after(() -> server.sessions.submit(this::run)),
        outcome -> end(true, () -> events.ended(outcome)),
        failure ->
            end(
                failure.code() != TransferException.Code.UNREACHABLE,
                () -> events.failed(failure)));
  }

  /**
   * Returns whether that server will send the file here itself. No block or commit is then needed.
   */
  boolean takesStraight(Server source, FileInfo original) {
    if (source.sendsStraightTo(server)) {
      origin = new Origin(source, original);
    }
    return origin != null;
  }

  private FileResult.Outcome run(Session session) throws IOException {
    outbox.checkOpen();
    FileTree tree = new FileTree(session);
    Optional<FileResult.Outcome> skipped = reasonToSkip(tree.stat(file.path()).orElse(null));
    if (skipped.isPresent()) {
      return skipped.get();
    }
    session.checkMayCarryFiles();
    directories.ensure(tree, file.path().parent());
    report(
        () -> {
          events.wanted(List.of());
          asked.complete(true);
        });
    DataSockets.await(asked);
    Origin source = origin;
    boolean agrees = source == null ? send(session, tree) : pull(session, source);
    if (!agrees
        || tree.stat(part.path).filter(copy -> copy.sizeBytes() == file.sizeBytes()).isEmpty()) {
      throw Faults.mismatch(file.path());
    }
    tree.setAttributes(part.path, file);
    outbox.checkOpen();
    tree.rename(part.path, file.path());
    part.exists = false;
    return FileResult.Outcome.COPIED;
  }

  private boolean send(Session session, FileTree tree) throws IOException {
    new Store(server, session, part, file.path(), outbox).run();
    String copy = tree.adler32(part.path);
    return DataSockets.await(sealed) && (copy.isEmpty() || copy.equals(outbox.adler32()));
  }

  private boolean pull(Session session, Origin source) throws IOException {
    ThirdParty copy =
        new ThirdParty(server, session, source.file, part, this::stored, outbox::checkOpen);
    return DataSockets.await(source.server.sessions.submit(copy::run));
  }

  /** FTP keeps whole seconds. */
  private Optional<FileResult.Outcome> reasonToSkip(@Nullable FileInfo found)
      throws TransferException {
    if (found == null) {
      return Optional.empty();
    }
    boolean same =
        found.sizeBytes() == file.sizeBytes()
            && found.modified().getEpochSecond() == file.modified().getEpochSecond();
    return TakenName.reasonToSkip(server.remote.locate(file.path()), found, same, ifExists);
  }

  private void passed(long bytes, boolean kept) {
    if (!kept) {
      server.moved(bytes);
    }
    stored(bytes, kept);
  }

  private void stored(long bytes, boolean kept) {
    report(() -> events.stored(bytes, kept));
  }

  private void report(Runnable event) {
    server.loop.execute(
        () -> {
          if (!closed) {
            event.run();
          }
        });
  }

  @Override
  public void write(Block block) {
    ordered.add(block);
    for (Block next = ordered.poll(); next != null; next = ordered.poll()) {
      outbox.add(next);
    }
    sealIfWhole();
  }

  @Override
  public void keep(Range range, int crc) {
    throw new IllegalArgumentException("an upload by FTP holds no range to keep");
  }

  @Override
  public void endAt(long sizeBytes, Instant modified) {
    file = FileInfo.of(file.path(), file.kind(), sizeBytes, modified, file.mode());
    outbox.endAt(sizeBytes);
  }

  @Override
  public void commit(int crc) {
    wholeCrc = OptionalInt.of(crc);
    sealIfWhole();
  }

  private void sealIfWhole() {
    if (wholeCrc.isPresent() && ordered.orderedBytes() == file.sizeBytes()) {
      sealed.complete(ordered.wholeCrc() == wholeCrc.getAsInt());
    }
  }

  private void end(boolean discard, Runnable event) {
    if (!closed) {
      close(discard);
      event.run();
    }
  }

  @Override
  public void close(boolean discard) {
    if (closed) {
      return;
    }
    closed = true;
    server.openFiles.decrementAndGet();
    ordered.close();
    outbox.close();
    asked.completeExceptionally(Faults.cancelled());
    sealed.completeExceptionally(Faults.cancelled());
    if (discard) {
      parts.discard(part);
    }
  }
}
