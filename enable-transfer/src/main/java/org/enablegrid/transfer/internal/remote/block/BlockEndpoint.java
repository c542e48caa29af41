package org.enablegrid.transfer.internal.remote.block;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.remote.block.Question.Answer;
import org.enablegrid.transfer.internal.wire.Requests;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Site;

/**
 * A site that runs Enable. When its session fails, the next call begins another, at its next host.
 */
public final class BlockEndpoint implements Endpoint {
  private final Dialling dialling;
  private final Loop loop;
  private final Site site;
  private final Purpose purpose;
  private final MemoryBudget sendMemory;
  private volatile ClientSession current;
  private int sessionCount;

  /** Starts to connect at once. */
  public BlockEndpoint(Dialling dialling, Loop loop, Site site, Purpose purpose) {
    this.dialling = dialling;
    this.loop = loop;
    this.site = site;
    this.purpose = purpose;
    this.current = newSession();
    this.sendMemory =
        new MemoryBudget(
            () ->
                Math.min(
                    dialling.shares.memoryBytes(current.host()),
                    current.session().sendQueue().wantedMemoryBytes()));
  }

  /** How fast a local source should make blocks for this sink. */
  public ReadPace pace(long limitBytesPerSecond) {
    return new ReadPace(
        sendMemory,
        () -> current.session().sendQueue().blockBytes(),
        limitBytesPerSecond,
        purpose.isInTheClear());
  }

  /** One for each host of the site. The caller closes them. */
  public List<Stripe> stripes() {
    return site.hosts().stream()
        .map(
            host ->
                new Stripe(
                    dialling,
                    loop,
                    site,
                    HostPort.parse(host, HostPort.DEFAULT_PORT),
                    purpose,
                    () -> current))
        .toList();
  }

  private ClientSession newSession() {
    String host = site.hosts().get(sessionCount++ % site.hosts().size());
    return new ClientSession(
        dialling, loop, site, HostPort.parse(host, HostPort.DEFAULT_PORT), purpose);
  }

  ClientSession session() {
    if (current.hasEnded()) {
      current = newSession();
    }
    return current;
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    return new RemoteListing(session(), roots, depth, events);
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    return new RemoteSourceFile(session(), events, (requests, id) -> requests.openSource(id, file));
  }

  @Override
  public SourceFile readArriving(FileInfo file, SourceFile.Events events) {
    return new RemoteSourceFile(
        session(), events, (requests, id) -> requests.openRelayed(id, file));
  }

  @Override
  public SinkFile join(FileInfo file, String mark, SinkFile.Events events) {
    return new RemoteSinkFile(session(), file, mark, events);
  }

  @Override
  public boolean hasUntriedHost() {
    return sessionCount < site.hosts().size();
  }

  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    return new RemoteSinkFile(session(), placement, events);
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return ask((requests, id) -> requests.stat(id, path)).thenApply(Answer::info);
  }

  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    return ask((requests, id) -> requests.delete(id, path, recursive)).thenAccept(answer -> {});
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    return ask((requests, id) -> requests.createDirectories(id, path)).thenAccept(answer -> {});
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return ask((requests, id) -> requests.checksum(id, path, algorithm)).thenApply(Answer::text);
  }

  private CompletableFuture<Answer> ask(BiConsumer<Requests, Integer> request) {
    ClientSession session = session();
    return new Question<>(session, Answer.class).ask(id -> request.accept(session.requests(), id));
  }

  @Override
  public CompletableFuture<Void> close() {
    return current.close();
  }
}
