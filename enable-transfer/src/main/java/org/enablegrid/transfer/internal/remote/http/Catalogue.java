package org.enablegrid.transfer.internal.remote.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.netty.buffer.ByteBuf;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import javax.xml.stream.XMLStreamException;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.remote.foreign.TreeListing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/**
 * What a server holds: by PROPFIND where it speaks WebDAV, and else by HEAD and its index pages.
 * The URL's scheme does not say which, as storage systems are named by both. Lives on the loop.
 */
final class Catalogue implements TreeListing.Directories {
  private static final int FILE_MODE = 0644;
  private static final int DIRECTORY_MODE = 0755;

  private enum Dialect {
    UNKNOWN,
    WEBDAV,
    PLAIN
  }

  private final HttpSession session;
  private final Loop loop;

  /** For what the server gives no time. No earlier copy has it, so none is taken for up to date. */
  private final Instant unknownTime = Instant.now();

  private Dialect dialect = Dialect.UNKNOWN;

  Catalogue(HttpSession session) {
    this.session = session;
    this.loop = session.remote.loop();
  }

  /** An index page may leave out names that begin with a dot, as nginx's does. */
  boolean listsEverything() {
    return dialect == Dialect.WEBDAV;
  }

  boolean hasTime(FileInfo file) {
    return !file.modified().equals(unknownTime);
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    if (dialect == Dialect.PLAIN) {
      return head(path).thenCompose(this::describe);
    }
    // Asking both ways at once spares the first file a round trip.
    CompletableFuture<Reply> head = dialect == Dialect.UNKNOWN ? head(path) : null;
    return session
        .ask(propfind(path, 0))
        .thenCompose(
            reply -> {
              if (reply.status() == Reply.MULTI_STATUS) {
                dialect = Dialect.WEBDAV;
                return parse(reply, entries -> entries)
                    .thenCompose(
                        entries ->
                            entries.isEmpty()
                                ? completedFuture(Optional.empty())
                                : describe(path, entries.get(0)));
              }
              if (head == null) {
                return reply.isAbsent()
                    ? completedFuture(Optional.empty())
                    : failedFuture(session.refusal(reply));
              }
              return head.thenCompose(
                  answer -> {
                    if (dialect == Dialect.UNKNOWN
                        && (reply.isUnsupported() || answer.isSuccess())) {
                      dialect = Dialect.PLAIN;
                    }
                    return describe(answer);
                  });
            });
  }

  @Override
  public CompletableFuture<List<FileInfo>> children(FilePath directory) {
    if (dialect == Dialect.PLAIN) {
      return fromIndex(directory);
    }
    return session
        .ask(propfind(directory, 1).toDirectory())
        .thenCompose(
            reply -> {
              if (reply.status() != Reply.MULTI_STATUS) {
                return dialect == Dialect.WEBDAV
                    ? failedFuture(session.refusal(reply))
                    : fromIndex(directory);
              }
              dialect = Dialect.WEBDAV;
              return parse(reply, entries -> MultiStatus.childrenOf(directory, entries))
                  .thenCompose(
                      entries ->
                          all(
                              entries.stream()
                                  .map(entry -> describe(entry.path(), entry))
                                  .toList()));
            });
  }

  private static Request propfind(FilePath path, int depth) {
    return new Request("PROPFIND", path).with("Depth", depth).withBody(MultiStatus.QUESTION);
  }

  private CompletableFuture<List<MultiStatus.Entry>> parse(
      Reply reply, UnaryOperator<List<MultiStatus.Entry>> select) {
    return session
        .remote
        .pool()
        .submit(
            loop,
            () -> {
              try {
                return select.apply(MultiStatus.parse(reply.body()));
              } catch (XMLStreamException | IllegalArgumentException e) {
                throw new TransferException(
                    TransferException.Code.STORAGE,
                    "the server's description of "
                        + session.locate(reply.request())
                        + " is malformed ("
                        + FilePath.escape(Failures.describe(e).getBytes(UTF_8))
                        + "); tell its operator",
                    e);
              }
            });
  }

  private CompletableFuture<Optional<FileInfo>> describe(FilePath path, MultiStatus.Entry entry) {
    if (entry.directory()) {
      return completedFuture(Optional.of(directory(path, entry.modified())));
    }
    return entry.sizeBytes() < 0
        ? head(path).thenCompose(this::describe)
        : completedFuture(
            Optional.of(file(path, entry.sizeBytes(), entry.modified(), entry.version())));
  }

  private CompletableFuture<Reply> head(FilePath path) {
    return session.ask(new Request("HEAD", path));
  }

  /** Signed URLs and some scripts refuse HEAD, or give no length in it. */
  private CompletableFuture<Optional<FileInfo>> describe(Reply head) {
    FilePath path = head.request().file;
    if (head.addsSlash() || (path.isRoot() && head.status() != Reply.UNAUTHORIZED)) {
      return completedFuture(Optional.of(directory(path, Optional.empty())));
    }
    if (head.isAbsent()) {
      return completedFuture(Optional.empty());
    }
    if (head.isSuccess() && head.contentBytes() >= 0) {
      return completedFuture(Optional.of(file(head, head.contentBytes())));
    }
    if (head.isSuccess() || head.isUnsupported() || head.status() == Reply.FORBIDDEN) {
      return session
          .ask(new Request("GET", path).with("Range", "bytes=0-0"))
          .thenCompose(this::describeByFirstByte);
    }
    return failedFuture(session.refusal(head));
  }

  private CompletableFuture<Optional<FileInfo>> describeByFirstByte(Reply reply) {
    if (reply.isAbsent()) {
      return completedFuture(Optional.empty());
    }
    long sizeBytes =
        reply.status() == Reply.NO_SUCH_RANGE
            ? 0
            : session.succeeded(reply).status() == Reply.PARTIAL
                ? reply.part().map(Reply.Part::totalBytes).orElse(-1L)
                : reply.contentBytes();
    CompletableFuture<Long> size =
        sizeBytes < 0 ? new Measuring(reply.request().file).sizeBytes : completedFuture(sizeBytes);
    return size.thenApply(bytes -> Optional.of(file(reply, bytes)));
  }

  /** The page's own sizes and times are rounded, so each file is asked about. */
  private CompletableFuture<List<FileInfo>> fromIndex(FilePath directory) {
    return session
        .ask(new Request("GET", directory).toDirectory())
        .thenApply(session::succeeded)
        .thenCompose(
            page ->
                session
                    .remote
                    .pool()
                    .submit(
                        loop,
                        () ->
                            IndexPage.parse(page.from().asDirectory(), page.body())
                                .orElseThrow(
                                    () ->
                                        new TransferException(
                                            TransferException.Code.INVALID,
                                            session.remote.locate(directory)
                                                + " has neither WebDAV nor an index page to list it; name its files one by one"))))
        .thenCompose(
            names -> {
              List<CompletableFuture<Optional<FileInfo>>> entries = new ArrayList<>();
              names.forEach(
                  (name, isDirectory) ->
                      entries.add(
                          isDirectory
                              ? completedFuture(Optional.of(directory(name, Optional.empty())))
                              : indexed(directory.resolve(name))));
              return all(entries);
            });
  }

  /** A file that may not be read is listed all the same, and fails alone when it is. */
  private CompletableFuture<Optional<FileInfo>> indexed(FilePath path) {
    return head(path)
        .thenCompose(this::describe)
        .exceptionallyCompose(
            thrown ->
                Failures.from(thrown).code() == TransferException.Code.PERMISSION_DENIED
                    ? completedFuture(Optional.of(file(path, 0, Optional.empty(), 0)))
                    : failedFuture(thrown));
  }

  private static CompletableFuture<List<FileInfo>> all(
      List<CompletableFuture<Optional<FileInfo>>> entries) {
    return CompletableFuture.allOf(entries.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done ->
                entries.stream()
                    .flatMap(entry -> entry.join().stream())
                    .map(info -> info.withPath(info.path().name()))
                    .filter(info -> !Uploads.isTemporary(info.path()))
                    .toList());
  }

  /** Mirrors behind a redirect tag one file differently, so only the named server's tag counts. */
  private FileInfo file(Reply reply, long sizeBytes) {
    return file(
        reply.request().file,
        sizeBytes,
        reply.modified(),
        session.isNamedOrigin(reply.from()) ? Reply.version(reply.header("ETag")) : 0);
  }

  private FileInfo file(FilePath path, long sizeBytes, Optional<Instant> modified, long version) {
    return FileInfo.of(path, FileInfo.Kind.FILE, sizeBytes, modified.orElse(unknownTime), FILE_MODE)
        .withVersion(version);
  }

  private FileInfo directory(FilePath path, Optional<Instant> modified) {
    return FileInfo.of(
        path, FileInfo.Kind.DIRECTORY, 0, modified.orElse(unknownTime), DIRECTORY_MODE);
  }

  /** Finds the length of what a server sends without one, by reading it through. */
  private final class Measuring implements Call.Handler {
    final CompletableFuture<Long> sizeBytes = new CompletableFuture<>();
    private long seenBytes;

    Measuring(FilePath path) {
      loop.execute(() -> session.call(new Request("GET", path), this));
    }

    @Override
    public boolean head(Reply reply) throws TransferException {
      if (reply.status() != Reply.OK) {
        throw session.refusal(reply);
      }
      return true;
    }

    @Override
    public boolean content(ByteBuf bytes) {
      seenBytes += bytes.readableBytes();
      return true;
    }

    @Override
    public void ended() {
      loop.execute(() -> sizeBytes.complete(seenBytes));
    }

    @Override
    public void failed(TransferException failure) {
      loop.execute(() -> sizeBytes.completeExceptionally(failure));
    }
  }
}
