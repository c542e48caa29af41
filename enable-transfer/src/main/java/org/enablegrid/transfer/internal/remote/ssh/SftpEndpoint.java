package org.enablegrid.transfer.internal.remote.ssh;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.local.Disk;
import org.enablegrid.transfer.internal.local.LocalEndpoint;
import org.enablegrid.transfer.internal.local.Owners;
import org.enablegrid.transfer.internal.local.Writer;
import org.enablegrid.transfer.internal.remote.foreign.ForeignTuning;
import org.enablegrid.transfer.internal.remote.foreign.PathTuner;
import org.enablegrid.transfer.internal.remote.foreign.RangedSource;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.internal.remote.foreign.TreeListing;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;

/** A host's files by SFTP, over several of the user's own ssh connections. Lives on the loop. */
final class SftpEndpoint implements Endpoint, Link {
  /** Each costs the host a login, so more are opened only on request. */
  private static final int MOST_CHANNELS = 16;

  private static final int CLOSING_SECONDS = 10;

  private final Remote remote;
  private final SftpSession session;
  private final SftpTree tree;
  private final SftpStorage storage;
  private final Endpoint asDisk;
  private final RangedSource ranges;

  /** The reason is a clause that says why no Enable server is used. */
  SftpEndpoint(Remote remote, Ssh ssh, SftpChannel first, String reason) {
    this.remote = remote;
    this.session =
        new SftpSession(
            remote,
            ssh,
            first,
            channels ->
                remote.onTuned().accept(new ForeignTuning(channels, 0, "SFTP, since " + reason)));
    this.tree = new SftpTree(session);
    this.storage = new SftpStorage(remote, session);
    Disk disk = new Disk(storage, remote.loop(), remote.pool(), remote.network().allocator());
    Writer writer = new Writer("sftp", "a transfer by SFTP", () -> true, path -> true);
    this.asDisk = new LocalEndpoint(disk, remote.pace(), new Owners(), writer);
    PathTuner tuner = new PathTuner(remote.tunedBy(tuning -> wantChannels(tuning.streams())));
    this.ranges = new RangedSource(remote, tuner);
    // ssh may go by way of other hosts, so the path has a round trip but no addresses.
    InetAddress unknown = new InetSocketAddress(0).getAddress();
    long startNanos = System.nanoTime();
    session
        .call(SftpRequest.about(SftpRequest.LSTAT, FilePath.ROOT))
        .thenRun(() -> tuner.connected(unknown, unknown, System.nanoTime() - startNanos));
  }

  private void wantChannels(int streams) {
    TransferRequest request = remote.request();
    boolean requested = request != null && request.streams().isPresent();
    session.want(requested ? streams : Math.min(MOST_CHANNELS, streams));
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    return new TreeListing(remote.loop(), tree, roots, depth, events);
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    return ranges.read(file, new SftpRanges(remote, session, tree, file), events);
  }

  /** A claim on a tree needs a lock, which SFTP lacks. */
  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    storage.expect(placement.info());
    return asDisk.write(new Placement(placement.info(), placement.ifExists(), ""), events);
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return tree.stat(path);
  }

  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    return asDisk.delete(path, recursive);
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    return asDisk.createDirectories(path);
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return asDisk.checksum(path, algorithm);
  }

  @Override
  public Endpoint endpoint() {
    return this;
  }

  @Override
  public CompletableFuture<FilePath> resolve(FilePath path) {
    return tree.resolve(path);
  }

  @Override
  public boolean hasEnded() {
    return session.hasEnded();
  }

  @Override
  public CompletableFuture<Void> close() {
    return asDisk
        .close()
        .exceptionally(lost -> null)
        .completeOnTimeout(null, CLOSING_SECONDS, SECONDS)
        .thenRun(
            () ->
                session.fail(
                    new TransferException(
                        TransferException.Code.CANCELLED, remote + " is closed")));
  }
}
