package org.enablegrid.transfer.internal.serve;

import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.engine.Coordinator;
import org.enablegrid.transfer.internal.local.CheckedSourceFile;
import org.enablegrid.transfer.internal.wire.MalformedFrameException;
import org.enablegrid.transfer.internal.wire.Replies;
import org.enablegrid.transfer.internal.wire.Reply;
import org.enablegrid.transfer.internal.wire.Requests;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** Carries out one session's requests on the server's storage, as far as its token allows. */
final class FileService implements Requests {
  /** A client keeps fewer entries under way, so only a broken one gets here. */
  private static final int MAX_HANDLES = 2 * Coordinator.MAX_ACTIVE_ENTRIES;

  private static final int MAX_LISTINGS = 8;

  private final Serving serving;
  private final Session session;
  private final Loop loop;
  private final Endpoint storage;
  private final Rights rights;
  private final Map<Integer, Listing> listings = new HashMap<>();
  private final Map<Integer, SourceFile> sources = new HashMap<>();
  private final Map<Integer, SinkFile> sinks = new HashMap<>();
  private final Set<Integer> open = new HashSet<>();
  private final IntConsumer forget = this::forget;

  FileService(Serving serving, Session session, Loop loop, Endpoint storage, Rights rights) {
    this.serving = serving;
    this.session = session;
    this.loop = loop;
    this.storage = storage;
    this.rights = rights;
  }

  @Override
  public void list(int handle, List<FilePath> roots, int depth) {
    if (listings.size() >= MAX_LISTINGS) {
      throw new MalformedFrameException("more than " + MAX_LISTINGS + " listings at once");
    }
    begin(
        handle,
        roots,
        replies -> listings.put(handle, storage.list(roots, depth, replies)),
        Grant.Verb.READ);
  }

  @Override
  public void more(int handle, int entries) {
    Optional.ofNullable(listings.get(handle)).ifPresent(listing -> listing.request(entries));
  }

  @Override
  public void openSource(int handle, FileInfo file) {
    begin(
        handle,
        List.of(file.path()),
        replies -> sources.put(handle, new CheckedSourceFile(storage, loop, file, replies)),
        Grant.Verb.READ);
  }

  @Override
  public void read(int handle, Range range) {
    if (CheckedSourceFile.asksForChecks(range)) {
      session.markOnDemand();
    }
    Optional.ofNullable(sources.get(handle)).ifPresent(file -> file.read(range));
  }

  @Override
  public void digest(int handle, Range range) {
    Optional.ofNullable(sources.get(handle)).ifPresent(file -> file.digest(range));
  }

  @Override
  public void openSink(int handle, Placement asked) {
    FileInfo info = asked.info();
    OptionalInt mode =
        info.kind() == FileInfo.Kind.DIRECTORY ? serving.directoryMode() : serving.fileMode();
    Placement placement =
        new Placement(info.withMode(mode.orElse(info.mode())), asked.ifExists(), asked.claim());
    begin(
        handle,
        List.of(info.path()),
        replies -> sinks.put(handle, storage.write(placement, replies)),
        Grant.Verb.CREATE);
  }

  /** Takes ownership of the block. */
  void write(int handle, Block block) {
    SinkFile file = sinks.get(handle);
    if (file == null) {
      block.release();
    } else {
      file.write(block);
    }
  }

  @Override
  public void keep(int handle, Range range, int crc) {
    Optional.ofNullable(sinks.get(handle)).ifPresent(file -> file.keep(range, crc));
  }

  @Override
  public void endAt(int handle, long sizeBytes, Instant modified) {
    Optional.ofNullable(sinks.get(handle)).ifPresent(file -> file.endAt(sizeBytes, modified));
  }

  @Override
  public void commit(int handle, int wholeCrc) {
    Optional.ofNullable(sinks.get(handle)).ifPresent(file -> file.commit(wholeCrc));
  }

  @Override
  public void close(int handle, boolean discard) {
    Optional.ofNullable(listings.get(handle)).ifPresent(Listing::close);
    Optional.ofNullable(sources.get(handle)).ifPresent(SourceFile::close);
    Optional.ofNullable(sinks.get(handle)).ifPresent(file -> file.close(discard));
    forget(handle);
  }

  @Override
  public void stat(int handle, FilePath path) {
    begin(
        handle,
        List.of(path),
        replies ->
            loop.when(storage.stat(path), info -> replies.answered(info, ""), replies::failed),
        Grant.Verb.READ,
        Grant.Verb.CREATE,
        Grant.Verb.DELETE);
  }

  @Override
  public void delete(int handle, FilePath path, boolean recursive) {
    answer(
        handle,
        path,
        Grant.Verb.DELETE,
        () -> storage.delete(path, recursive).thenApply(done -> ""));
  }

  @Override
  public void createDirectories(int handle, FilePath path) {
    answer(
        handle,
        path,
        Grant.Verb.CREATE,
        () -> storage.createDirectories(path).thenApply(done -> ""));
  }

  @Override
  public void checksum(int handle, FilePath path, ChecksumAlgorithm algorithm) {
    answer(handle, path, Grant.Verb.READ, () -> storage.checksum(path, algorithm));
  }

  private void answer(
      int handle, FilePath path, Grant.Verb verb, Supplier<CompletableFuture<String>> operation) {
    begin(
        handle,
        List.of(path),
        replies ->
            loop.when(
                operation.get(), text -> replies.answered(Optional.empty(), text), replies::failed),
        verb);
  }

  /** Opens a handle, if the token allows one of the verbs on every path. */
  private void begin(int handle, List<FilePath> paths, Consumer<Reply> work, Grant.Verb... verbs) {
    if (!open.add(handle) || open.size() > MAX_HANDLES) {
      throw new MalformedFrameException(
          "a handle in use, or more than " + MAX_HANDLES + " at once");
    }
    Reply replies = new Replies(session, handle, forget);
    try {
      for (FilePath path : paths) {
        rights.check(path, verbs);
      }
      work.accept(replies);
    } catch (TransferException refused) {
      replies.failed(refused);
    }
  }

  @Override
  public void refuse(int handle, TransferException failure) {
    close(handle, false);
    new Replies(session, handle, forget).failed(failure);
  }

  private void forget(int handle) {
    open.remove(handle);
    listings.remove(handle);
    sources.remove(handle);
    sinks.remove(handle);
  }

  /** Closes every handle, keeping what is staged, and completes when the files are let go. */
  CompletableFuture<Void> closeAll() {
    List.copyOf(open).forEach(handle -> close(handle, false));
    return storage.close();
  }
}
