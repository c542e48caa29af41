package org.enablegrid.transfer.internal.remote.ssh;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * A host that ssh reaches. Calls wait, in order, for a link: a one-off Enable server if that can be
 * had, and else SFTP. The call after a link has ended makes another. Lives on the loop.
 */
public final class SshEndpoint implements Endpoint {
  private record Call(
      List<FilePath> paths, Consumer<Endpoint> run, Consumer<TransferException> failed) {}

  private final Remote remote;
  private final Function<Site, Endpoint> sites;
  private final Ssh ssh;
  private final RealPaths real;
  private final ArrayDeque<Call> calls = new ArrayDeque<>();
  private @Nullable Link link;
  private volatile @Nullable String whySftp;
  private boolean tried;
  private boolean preparing;
  private boolean closed;

  /**
   * Connects at the first call.
   *
   * @param sites opens a site that runs Enable, on the loop
   * @throws IllegalArgumentException if the URL or the credentials are unfit for ssh
   */
  public SshEndpoint(Remote remote, Function<Site, Endpoint> sites) {
    this.remote = remote;
    this.sites = sites;
    this.ssh = new Ssh(remote);
    this.real = new RealPaths(remote);
    this.whySftp = remote.server().getScheme().equals("sftp") ? "the URL asks for it" : null;
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    return open(
        Listing.class,
        roots,
        host -> host.list(roots.stream().map(real::of).toList(), depth, events),
        events::failed);
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    return open(
        SourceFile.class,
        List.of(file.path()),
        host -> host.read(there(file), events),
        events::failed);
  }

  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    FileInfo info = placement.info();
    return open(
        SinkFile.class,
        List.of(info.path()),
        host ->
            host.write(new Placement(there(info), placement.ifExists(), placement.claim()), events),
        events::failed);
  }

  private FileInfo there(FileInfo info) {
    return info.withPath(real.of(info.path()));
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return ask(path, Endpoint::stat).thenApply(found -> found.map(info -> info.withPath(path)));
  }

  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    if (path.equals(FilePath.of("~"))) {
      return CompletableFuture.failedFuture(
          new IllegalArgumentException("a home cannot be removed; name what is in it"));
    }
    return ask(path, (host, there) -> host.delete(there, recursive));
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    return ask(path, Endpoint::createDirectories);
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return ask(path, (host, there) -> host.checksum(there, algorithm));
  }

  private <T> CompletableFuture<T> ask(
      FilePath path, BiFunction<Endpoint, FilePath, CompletableFuture<T>> question) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    enqueue(
        new Call(
            List.of(path),
            host ->
                remote
                    .loop()
                    .when(
                        question.apply(host, real.of(path)),
                        answer::complete,
                        answer::completeExceptionally),
            answer::completeExceptionally));
    return answer;
  }

  private <H> H open(
      Class<H> type,
      List<FilePath> paths,
      Function<Endpoint, H> opener,
      Consumer<TransferException> failed) {
    if (calls.isEmpty() && link != null && !link.hasEnded() && unresolved(paths) == null) {
      return opener.apply(link.endpoint());
    }
    Deferred handle = new Deferred();
    enqueue(
        new Call(
            paths,
            host -> handle.open(() -> opener.apply(host)),
            failure -> handle.fail(failure, failed)));
    return type.cast(handle);
  }

  private void enqueue(Call call) {
    calls.add(call);
    remote.loop().execute(this::advance);
  }

  private void advance() {
    while (!preparing && !closed && !calls.isEmpty()) {
      Link current = link;
      FilePath start = unresolved(calls.element().paths());
      if (current == null || current.hasEnded()) {
        reconnect();
      } else if (start != null) {
        prepare(current.resolve(start), found -> real.learn(start, found));
      } else {
        Call call = calls.remove();
        try {
          call.run().accept(current.endpoint());
        } catch (IllegalArgumentException pathTooLong) {
          call.failed().accept(Failures.from(pathTooLong));
        }
      }
    }
  }

  private @Nullable FilePath unresolved(List<FilePath> paths) {
    return paths.stream().map(real::unresolved).filter(Objects::nonNull).findFirst().orElse(null);
  }

  private void reconnect() {
    if (link != null) {
      link.close();
      link = null;
    }
    if (tried) {
      ssh.limitLogins();
    }
    tried = true;
    prepare(
        SshProcess.inBackground(this::connect),
        opener -> {
          link = opener.get();
          if (closed) {
            link.close();
          }
        });
  }

  /** Blocks. What it returns is for the loop. */
  private Supplier<Link> connect() throws IOException {
    String reason = whySftp;
    if (reason == null) {
      try {
        Link server = OneOffServer.start(ssh, remote, sites);
        return () -> server;
      } catch (OneOffServer.UnavailableException e) {
        reason = Failures.describe(e);
        whySftp = reason;
      }
    }
    SftpChannel first = SftpChannel.open(ssh.startSftp(false), remote);
    String why = reason;
    return () -> new SftpEndpoint(remote, ssh, first, why);
  }

  private <T> void prepare(CompletableFuture<T> step, Consumer<T> done) {
    preparing = true;
    remote
        .loop()
        .when(
            step,
            value -> {
              preparing = false;
              done.accept(value);
              advance();
            },
            failure -> {
              preparing = false;
              failWaiting(failure);
            });
  }

  private void failWaiting(TransferException failure) {
    List<Call> waiting = List.copyOf(calls);
    calls.clear();
    waiting.forEach(call -> call.failed().accept(failure));
  }

  @Override
  public CompletableFuture<Void> close() {
    closed = true;
    failWaiting(new TransferException(TransferException.Code.CANCELLED, remote + " is closed"));
    CompletableFuture<Void> closing =
        link == null ? CompletableFuture.completedFuture(null) : link.close();
    return closing.whenComplete((done, never) -> ssh.close());
  }
}
