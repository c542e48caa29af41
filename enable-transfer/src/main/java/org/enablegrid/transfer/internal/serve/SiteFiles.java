package org.enablegrid.transfer.internal.serve;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Refused;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.relay.FedSink;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/**
 * A server's storage as one caller may use it: every call is held to the caller's token, and what
 * is written gets the server's modes. Lives on the loop.
 */
final class SiteFiles implements Endpoint {
  private final Serving serving;
  private final Loop loop;
  private final Rights rights;
  private final Endpoint storage;
  private final FedSink relays;

  SiteFiles(Serving serving, Loop loop, Rights rights, Endpoint storage, FedSink relays) {
    this.serving = serving;
    this.loop = loop;
    this.rights = rights;
    this.storage = storage;
    this.relays = relays;
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    try {
      for (FilePath root : roots) {
        rights.check(root, Grant.Verb.READ);
      }
      return storage.list(roots, depth, events);
    } catch (TransferException why) {
      return new Refused(loop, why, events::failed);
    }
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    return ifReadable(file, events, () -> storage.read(file, events));
  }

  @Override
  public SourceFile readArriving(FileInfo file, SourceFile.Events events) {
    return ifReadable(file, events, () -> storage.readArriving(file, events));
  }

  private SourceFile ifReadable(
      FileInfo file, SourceFile.Events events, Supplier<SourceFile> open) {
    try {
      rights.check(file.path(), Grant.Verb.READ);
      return open.get();
    } catch (TransferException why) {
      return new Refused(loop, why, events::failed);
    }
  }

  @Override
  public SinkFile write(Placement asked, SinkFile.Events events) {
    FileInfo info = asked.info();
    try {
      rights.check(info.path(), Grant.Verb.CREATE);
    } catch (TransferException why) {
      return new Refused(loop, why, events::failed);
    }
    OptionalInt mode =
        info.kind() == FileInfo.Kind.DIRECTORY ? serving.directoryMode() : serving.fileMode();
    Placement placement =
        new Placement(info.withMode(mode.orElse(info.mode())), asked.ifExists(), asked.claim());
    return relays.write(storage, placement, events);
  }

  @Override
  public SinkFile join(FileInfo file, String mark, SinkFile.Events events) {
    try {
      rights.check(file.path(), Grant.Verb.CREATE);
      return storage.join(file, mark, events);
    } catch (TransferException why) {
      return new Refused(loop, why, events::failed);
    }
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return ifAllowed(
        path, () -> storage.stat(path), Grant.Verb.READ, Grant.Verb.CREATE, Grant.Verb.DELETE);
  }

  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    return ifAllowed(path, () -> storage.delete(path, recursive), Grant.Verb.DELETE);
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    return ifAllowed(path, () -> storage.createDirectories(path), Grant.Verb.CREATE);
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return ifAllowed(
        path, () -> storage.checksum(path, algorithm), Grant.Verb.READ, Grant.Verb.CHECKSUM);
  }

  private <T> CompletableFuture<T> ifAllowed(
      FilePath path, Supplier<CompletableFuture<T>> operation, Grant.Verb... verbs) {
    try {
      rights.check(path, verbs);
      return operation.get();
    } catch (TransferException why) {
      return CompletableFuture.failedFuture(why);
    }
  }

  @Override
  public CompletableFuture<Void> close() {
    return CompletableFuture.allOf(relays.close(), storage.close());
  }
}
