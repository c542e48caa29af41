package org.enablegrid.transfer.internal.remote.http;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.LastHttpContent;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.remote.foreign.Checksummer;
import org.enablegrid.transfer.internal.remote.foreign.OrderedBlocks;
import org.enablegrid.transfer.internal.remote.foreign.TakenName;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * A file being made by one PUT, under a temporary name where the server can rename. Its last bytes
 * wait for the source's seal, so that even a server that cannot rename never sees a wrong file end.
 * Such a server may truncate a file as a PUT begins, so none is replaced there.
 */
final class UploadedFile implements OrderedBlocks.Destination {
  private final Uploads uploads;
  private final HttpSession session;
  private final Loop loop;
  private final Placement placement;
  private final FilePath path;
  private final Events events;
  private final OrderedBlocks blocks;
  private final Checksummer adler32 = new Checksummer(ChecksumAlgorithm.ADLER32);

  /** Completes when every byte has come, with the right CRC. */
  private final CompletableFuture<Void> sealed = new CompletableFuture<>();

  /** Completes when the file's turn is over, in whatever way. */
  private final CompletableFuture<Void> over = new CompletableFuture<>();

  private CompletableFuture<Reply> put = new CompletableFuture<>();
  private OptionalInt wholeCrc = OptionalInt.empty();
  private @Nullable Connection connection;
  private @Nullable Block last;
  private @Nullable FilePath leftover;
  private long sizeBytes;
  private boolean knownAbsent;
  private boolean begun;

  UploadedFile(Uploads uploads, Placement placement, Events events) {
    this.uploads = uploads;
    this.session = uploads.session;
    this.loop = session.remote.loop();
    this.placement = placement;
    this.path = placement.info().path();
    this.events = events;
    this.blocks = new OrderedBlocks(range -> later(() -> events.lost(range)));
    this.sizeBytes = placement.info().sizeBytes();
    uploads.inTurn(
        sizeBytes,
        () -> {
          then(uploads.directories.ensure(path.parent()), this::lookAtName);
          return over;
        });
  }

  private void lookAtName(boolean parentIsNew) {
    knownAbsent = parentIsNew || uploads.begunInPlace.contains(path);
    CompletableFuture<Optional<FileInfo>> existing =
        knownAbsent
            ? completedFuture(Optional.empty())
            : uploads
                .catalogue
                .stat(path)
                .thenApply(
                    found -> {
                      knownAbsent = found.isEmpty();
                      return found;
                    })
                .exceptionallyCompose(
                    thrown ->
                        Failures.from(thrown).code() == TransferException.Code.PERMISSION_DENIED
                            ? completedFuture(Optional.empty())
                            : failedFuture(thrown));
    then(existing, found -> found.ifPresentOrElse(this::decide, () -> begin(false)));
  }

  private void decide(FileInfo found) {
    boolean same =
        found.sizeBytes() == sizeBytes
            && uploads.catalogue.hasTime(found)
            && found.modified().equals(placement.info().modified().truncatedTo(ChronoUnit.SECONDS));
    Optional<FileResult.Outcome> skipped;
    try {
      skipped = TakenName.reasonToSkip(location(), found, same, placement.ifExists());
    } catch (TransferException inTheWay) {
      fail(inTheWay);
      return;
    }
    skipped.ifPresentOrElse(this::end, () -> begin(true));
  }

  private void begin(boolean replaces) {
    then(
        uploads.canRename(path),
        renames -> {
          boolean staged = renames && session.asDestination(path).isPresent();
          if (!replaces) {
            sendAs(staged ? Uploads.temporaryBeside(path) : path);
          } else if (staged) {
            then(uploads.checkMayReplace(path), may -> sendAs(Uploads.temporaryBeside(path)));
          } else {
            fail(irreplaceable());
          }
        });
  }

  private TransferException irreplaceable() {
    return new TransferException(
        TransferException.Code.ALREADY_EXISTS,
        location()
            + " exists, and the server will not rename a file to it, so a failed upload would"
            + " destroy it; remove it first, or choose another name");
  }

  private void sendAs(FilePath name) {
    if (sizeBytes > 0) {
      send(name, request(name).withContent(ready -> later(() -> accepted(name, ready))));
    } else {
      want();
      then(sealed, empty -> send(name, request(name)));
    }
  }

  /** nginx takes a file's time from {@code Date}, and ownCloud's kin from their own header. */
  @SuppressWarnings("JavaUtilDate")
  private Request request(FilePath name) {
    Instant modified = placement.info().modified();
    Request request =
        new Request("PUT", name)
            .with("Date", DateFormatter.format(Date.from(modified)))
            .with("X-OC-Mtime", modified.getEpochSecond());
    if (name.equals(path) && !uploads.begunInPlace.contains(path)) {
      request.with("If-None-Match", "*");
    }
    return sizeBytes == UNKNOWN_SIZE
        ? request.with("Transfer-Encoding", "chunked")
        : request.with("Content-Length", sizeBytes);
  }

  private boolean mayReplace() {
    return placement.ifExists() == IfExists.REPLACE || placement.ifExists() == IfExists.OVERWRITE;
  }

  private void send(FilePath name, Request request) {
    put = session.askAtOnce(request.withPatience(Duration.ofMinutes(5)));
    then(
        put,
        reply -> {
          if (reply.isSuccess() && sealed.isDone()) {
            claim(name);
            then(verified(name), right -> publish(name));
          } else if (reply.isSuccess()) {
            claim(name);
            fail(
                new TransferException(
                    TransferException.Code.STORAGE,
                    location()
                        + ": the server answered before it had the file; check that it takes uploads"));
          } else if (reply.status() == Reply.PRECONDITION_FAILED && mayReplace()) {
            fail(irreplaceable());
          } else {
            fail(refusal(reply));
          }
        });
  }

  private void accepted(FilePath name, Connection ready) {
    claim(name);
    connection = ready;
    want();
  }

  /** A failure removes only what is certainly ours. */
  private void claim(FilePath name) {
    leftover = knownAbsent || !name.equals(path) ? name : null;
    if (path.equals(leftover)) {
      uploads.begunInPlace.add(path);
    }
  }

  private void want() {
    begun = true;
    events.wanted(List.of());
  }

  @Override
  public void write(Block block) {
    blocks.add(block);
    advance();
  }

  @Override
  public void keep(Range range, int crc) {
    later(() -> events.lost(range));
  }

  @Override
  public void endAt(long streamBytes, Instant modified) {
    sizeBytes = streamBytes;
  }

  @Override
  public void commit(int crc) {
    wholeCrc = OptionalInt.of(crc);
    advance();
  }

  private void advance() {
    if (!begun || over.isDone() || sealed.isDone()) {
      return;
    }
    for (Block next = blocks.poll(); next != null; next = blocks.poll()) {
      adler32.update(next.bytes(next.range()));
      if (next.range().end() == placement.info().sizeBytes()) {
        last = next;
      } else {
        transmit(next);
      }
    }
    if (wholeCrc.isEmpty() || blocks.orderedBytes() < sizeBytes) {
      return;
    }
    if (wholeCrc.getAsInt() != blocks.wholeCrc()) {
      later(
          () ->
              fail(
                  new TransferException(
                      TransferException.Code.CORRUPT,
                      "the bytes for "
                          + location()
                          + " do not have their source's checksum; check the disks and memory")));
      return;
    }
    Optional.ofNullable(last).ifPresent(this::transmit);
    last = null;
    Optional.ofNullable(connection)
        .ifPresent(open -> open.execute(() -> open.write(LastHttpContent.EMPTY_LAST_CONTENT)));
    sealed.complete(null);
  }

  private void transmit(Block block) {
    Connection open = requireNonNull(connection);
    long bytes = block.range().length();
    open.execute(
        () ->
            open.write(new DefaultHttpContent((ByteBuf) block.data()))
                .addListener(
                    written -> {
                      block.budget().give(bytes);
                      if (written.isSuccess()) {
                        block.markSent();
                        uploads.tuner.moved(bytes);
                        later(() -> events.stored(bytes, false));
                      }
                    }));
  }

  private CompletableFuture<?> verified(FilePath name) {
    String ours = adler32.result();
    return uploads
        .digests
        .ask(name, ChecksumAlgorithm.ADLER32)
        .thenCompose(
            theirs -> {
              uploads.digests.compare(location(), theirs, ours);
              // A server that does not understand chunks may store nothing, and call that success.
              return theirs.isPresent() || placement.info().sizeBytes() != UNKNOWN_SIZE
                  ? completedFuture(null)
                  : uploads.catalogue.stat(name).thenAccept(this::checkLength);
            });
  }

  private void checkLength(Optional<FileInfo> stored) {
    if (stored.filter(file -> file.sizeBytes() != sizeBytes).isPresent()) {
      throw new CompletionException(
          new TransferException(
              TransferException.Code.INVALID,
              location() + ": the server takes no stream of unknown length; copy a file"));
    }
  }

  private void publish(FilePath name) {
    if (name.equals(path)) {
      end(FileResult.Outcome.COPIED);
      return;
    }
    then(
        session.askAtOnce(uploads.move(name, path, mayReplace())),
        reply -> {
          if (reply.isSuccess() && reply.status() != Reply.MULTI_STATUS) {
            end(FileResult.Outcome.COPIED);
          } else {
            fail(refusal(reply));
          }
        });
  }

  /** Names the user's file, not the temporary one. */
  private TransferException refusal(Reply reply) {
    Request asked = new Request(reply.request().method.name(), path);
    return session.refusal(
        new Reply(asked, reply.from(), reply.status(), reply.headers(), reply.body()));
  }

  private Location location() {
    return session.remote.locate(path);
  }

  private <T> void then(CompletableFuture<T> step, Consumer<T> next) {
    loop.when(
        step,
        value -> unlessOver(() -> next.accept(value)),
        failure -> unlessOver(() -> fail(failure)));
  }

  private void later(Runnable task) {
    loop.execute(() -> unlessOver(task));
  }

  private void unlessOver(Runnable task) {
    if (!over.isDone()) {
      task.run();
    }
  }

  private void end(FileResult.Outcome outcome) {
    leftover = null;
    uploads.begunInPlace.remove(path);
    close(true);
    events.ended(outcome);
  }

  private void fail(TransferException failure) {
    close(true);
    events.failed(failure);
  }

  /** A PUT cannot be resumed, so nothing is ever kept. */
  @Override
  public void close(boolean discard) {
    if (over.complete(null)) {
      put.cancel(false);
      blocks.close();
      Optional.ofNullable(last).ifPresent(Block::release);
      last = null;
      Optional.ofNullable(leftover).ifPresent(uploads::discard);
    }
  }
}
