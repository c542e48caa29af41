package org.enablegrid.transfer.internal.serve;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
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

/** Carries out one session's requests on the server's files. */
final class FileService implements Requests {
  private static final int MAX_LISTINGS = 8;

  /** What a path takes in a list, beside its bytes. */
  private static final int ROOT_BYTES = 24;

  private final Session session;
  private final Loop loop;
  private final Endpoint storage;

  private final Map<Integer, PacedListing> listings = new HashMap<>();
  private final Map<Integer, SourceFile> sources = new HashMap<>();
  private final Map<Integer, SinkFile> sinks = new HashMap<>();
  private final OpenHandles open = new OpenHandles();
  private final IntConsumer forget = this::forget;

  FileService(Session session, Loop loop, Endpoint storage) {
    this.session = session;
    this.loop = loop;
    this.storage = storage;
  }

  @Override
  public void list(int handle, List<FilePath> roots, int depth) {
    if (listings.size() >= MAX_LISTINGS) {
      throw new MalformedFrameException("more than " + MAX_LISTINGS + " listings at once");
    }
    int nameBytes = roots.stream().mapToInt(root -> ROOT_BYTES + root.toBytes().length).sum();
    listings.put(
        handle,
        new PacedListing(
            session::backlogBytes,
            begin(handle, nameBytes),
            events -> storage.list(roots, depth, events)));
  }

  @Override
  public void more(int handle, int entries) {
    Optional.ofNullable(listings.get(handle)).ifPresent(listing -> listing.request(entries));
  }

  @Override
  public void openSource(int handle, FileInfo file) {
    sources.put(handle, new CheckedSourceFile(storage, loop, file, begin(handle, file)));
  }

  @Override
  public void openRelayed(int handle, FileInfo file) {
    sources.put(handle, storage.readArriving(file, begin(handle, file)));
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
  public void openSink(int handle, Placement placement) {
    sinks.put(
        handle,
        storage.write(
            placement, begin(handle, nameBytes(placement.info()) + placement.claim().length())));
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
  public void share(int handle) {
    Reply replies = new Replies(session, handle, forget);
    Optional.ofNullable(sinks.get(handle))
        .ifPresent(file -> loop.when(file.share(), replies::shared, replies::failed));
  }

  @Override
  public void adopt(int handle, Range range, int crc) {
    Optional.ofNullable(sinks.get(handle)).ifPresent(file -> file.adopt(range, crc));
  }

  @Override
  public void join(int handle, FileInfo file, String mark) {
    sinks.put(handle, storage.join(file, mark, begin(handle, nameBytes(file) + mark.length())));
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
    Reply replies = begin(handle, path);
    loop.when(storage.stat(path), info -> replies.answered(info, ""), replies::failed);
  }

  @Override
  public void delete(int handle, FilePath path, boolean recursive) {
    answer(begin(handle, path), storage.delete(path, recursive).thenApply(done -> ""));
  }

  @Override
  public void createDirectories(int handle, FilePath path) {
    answer(begin(handle, path), storage.createDirectories(path).thenApply(done -> ""));
  }

  @Override
  public void checksum(int handle, FilePath path, ChecksumAlgorithm algorithm) {
    answer(begin(handle, path), storage.checksum(path, algorithm));
  }

  private void answer(Reply replies, CompletableFuture<String> operation) {
    loop.when(operation, text -> replies.answered(Optional.empty(), text), replies::failed);
  }

  void tick() {
    List.copyOf(listings.values()).forEach(PacedListing::advance);
  }

  long heldBytes() {
    return open.heldBytes();
  }

  private static int nameBytes(FileInfo file) {
    return file.path().toBytes().length + file.linkTarget().length;
  }

  private Reply begin(int handle, FileInfo file) {
    return begin(handle, nameBytes(file));
  }

  private Reply begin(int handle, FilePath path) {
    return begin(handle, path.toBytes().length);
  }

  /** Opens a handle. */
  private Reply begin(int handle, int nameBytes) {
    open.add(handle, nameBytes);
    return new Replies(session, handle, forget);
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
    open.all().forEach(handle -> close(handle, false));
    return storage.close();
  }
}
