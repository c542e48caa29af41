package org.enablegrid.transfer.internal.remote.http;

import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.remote.foreign.PathTuner;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the uploads of one endpoint share. Lives on the loop. */
final class Uploads {
  private static final Logger LOG = LoggerFactory.getLogger(Uploads.class);
  private static final String TEMPORARY_PREFIX = ".egrid-upload-";
  private static final int LEAST_AT_ONCE = 4;
  private static final long TICK_NANOS = 250_000_000;

  /** How long the end of a transfer waits for unfinished files to be removed. */
  private static final long CLEANUP_NANOS = 5_000_000_000L;

  final HttpSession session;
  final Catalogue catalogue;
  final Directories directories;
  final Digests digests;
  final PathTuner tuner;

  /** Unfinished files under their final names. What an outage left of one is ours to replace. */
  final Set<FilePath> begunInPlace = new HashSet<>();

  private final Map<FilePath, CompletableFuture<Reply>> trialRemovals = new HashMap<>();
  private final Loop loop;
  private final Turns turns;
  private CompletableFuture<Void> cleanups = CompletableFuture.allOf();
  private @Nullable CompletableFuture<Boolean> renames;
  private long waitingBytes;
  private boolean ticking;

  Uploads(
      HttpSession session,
      Catalogue catalogue,
      Directories directories,
      Digests digests,
      PathTuner tuner) {
    this.session = session;
    this.catalogue = catalogue;
    this.directories = directories;
    this.digests = digests;
    this.tuner = tuner;
    this.loop = session.remote.loop();
    TransferRequest request = session.remote.request();
    int least = request != null && request.streams().isPresent() ? 1 : LEAST_AT_ONCE;
    this.turns = new Turns(() -> Math.max(least, tuner.streams()));
  }

  static FilePath temporaryBeside(FilePath path) {
    return path.parent()
        .resolve(
            FilePath.of(
                TEMPORARY_PREFIX
                    + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())));
  }

  static boolean isTemporary(FilePath name) {
    return name.toString().startsWith(TEMPORARY_PREFIX);
  }

  /** A PUT cannot be split, so streams are files under way. */
  void inTurn(long sizeBytes, Supplier<CompletableFuture<Void>> upload) {
    long bytes = sizeBytes == SinkFile.UNKNOWN_SIZE ? 0 : sizeBytes;
    waitingBytes += bytes;
    turns.inTurn(
        loop,
        () -> {
          waitingBytes -= bytes;
          return upload.get();
        });
    if (!ticking) {
      tick();
    }
  }

  private void tick() {
    ticking = waitingBytes > 0;
    if (ticking) {
      tuner.tick(waitingBytes);
      turns.admit();
      loop.after(TICK_NANOS, this::tick);
    }
  }

  /**
   * Whether the server lets us rename here. Few say so in OPTIONS, but asked to move a name that
   * does not exist, one that would have done it answers that it is not found.
   */
  CompletableFuture<Boolean> canRename(FilePath near) {
    if (renames == null || renames.isCompletedExceptionally()) {
      renames =
          session
              .ask(move(temporaryBeside(near), temporaryBeside(near), false))
              .thenApply(
                  reply ->
                      !reply.isUnsupported()
                          && !List.of(Reply.BAD_REQUEST, Reply.UNAUTHORIZED, Reply.FORBIDDEN)
                              .contains(reply.status()));
    }
    return renames;
  }

  /**
   * Fails if the server forbids removing names beside this file. A token that may only create could
   * upload the new version, but then neither put it in place nor remove it.
   */
  CompletableFuture<Void> checkMayReplace(FilePath path) {
    CompletableFuture<Reply> trial = trialRemovals.get(path.parent());
    if (trial == null || trial.isCompletedExceptionally()) {
      trial = session.ask(new Request("DELETE", temporaryBeside(path)));
      trialRemovals.put(path.parent(), trial);
    }
    return trial.thenAccept(
        reply -> {
          if (reply.status() == Reply.FORBIDDEN) {
            throw new CompletionException(
                new TransferException(
                    TransferException.Code.PERMISSION_DENIED,
                    session.remote.locate(path)
                        + " exists, and you may not remove files there; choose another name, or"
                        + " get a token whose scope allows it (storage.modify)"));
          }
        });
  }

  Request move(FilePath from, FilePath to, boolean replace) {
    return new Request("MOVE", from)
        .with("Destination", session.asDestination(to).orElse(session.server.at(to).toString()))
        .with("Overwrite", replace ? "T" : "F");
  }

  /** Removes what an upload has left, as far as the server allows. */
  void discard(FilePath path) {
    CompletableFuture<?> cleanup =
        session.askAtOnce(new Request("DELETE", path)).thenAccept(this::warnIfLeft);
    cleanups = CompletableFuture.allOf(cleanups, cleanup);
  }

  /** A server may refuse the removal without looking, and may itself have kept nothing. */
  private void warnIfLeft(Reply removal) {
    if (!removal.isSuccess() && !removal.isAbsent()) {
      LOG.warn(
          "The unfinished {} may be left, as the server answered DELETE with {}; have it removed",
          session.locate(removal.request()),
          removal.status());
    }
  }

  /** Never fails. */
  CompletableFuture<Void> close() {
    CompletableFuture<Void> clean = cleanups.exceptionally(failure -> null);
    if (!clean.isDone()) {
      loop.after(CLEANUP_NANOS, () -> clean.complete(null));
    }
    return clean;
  }
}
