package org.enablegrid.transfer.internal.remote.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.remote.foreign.TreeListing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/** Looks at a host's names. Nothing here blocks. */
record SftpTree(SftpSession session) implements TreeListing.Directories {
  private static final Pattern STAGED = Pattern.compile("(?si)\\..*\\.egrid-(part|journal|temp)");

  /** OpenSSH gives 100 names for each request. */
  private static final int MOST_REQUESTS_AT_ONCE = 64;

  static boolean isStaged(FilePath path) {
    return STAGED.matcher(new String(path.name().toBytes(), ISO_8859_1)).matches();
  }

  static boolean isSameVersion(FileInfo one, FileInfo other) {
    return one.kind() == other.kind()
        && one.sizeBytes() == other.sizeBytes()
        && one.modified().equals(other.modified());
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return session
        .call(SftpRequest.about(SftpRequest.LSTAT, path))
        .thenCompose(
            reply ->
                reply.isMissing()
                    ? CompletableFuture.completedFuture(Optional.empty())
                    : withTarget(reply.expect(SftpReply.ATTRS, "examine", path).attributes(path))
                        .thenApply(Optional::of));
  }

  private CompletableFuture<FileInfo> withTarget(FileInfo info) {
    if (info.kind() != FileInfo.Kind.LINK) {
      return CompletableFuture.completedFuture(info);
    }
    return session
        .call(SftpRequest.about(SftpRequest.READLINK, info.path()))
        .thenApply(
            reply ->
                info.withLinkTarget(
                    reply.expect(SftpReply.NAME, "read the link", info.path()).onlyName()));
  }

  @Override
  public CompletableFuture<List<FileInfo>> children(FilePath directory) {
    return entries(directory)
        .thenCompose(
            entries -> {
              List<CompletableFuture<FileInfo>> whole =
                  entries.stream()
                      .filter(info -> !isStaged(info.path()))
                      .map(this::withTarget)
                      .toList();
              return all(whole)
                  .thenApply(
                      infos ->
                          infos.stream().map(info -> info.withPath(info.path().name())).toList());
            });
  }

  /** With whole paths and staged files, and without links' targets. */
  CompletableFuture<List<FileInfo>> entries(FilePath directory) {
    SftpChannel channel = session.channel();
    return channel
        .call(SftpRequest.about(SftpRequest.OPENDIR, directory))
        .thenApply(reply -> reply.expect(SftpReply.HANDLE, "list", directory).string())
        .thenCompose(
            handle ->
                readOn(channel, handle, directory, 2, new ArrayList<>())
                    .whenComplete(
                        (entries, thrown) ->
                            channel.call(SftpRequest.on(SftpRequest.CLOSE, handle))));
  }

  private static CompletableFuture<List<FileInfo>> readOn(
      SftpChannel channel,
      byte[] handle,
      FilePath directory,
      int requests,
      List<FileInfo> entries) {
    return all(Stream.generate(() -> channel.call(SftpRequest.on(SftpRequest.READDIR, handle)))
            .limit(requests)
            .toList())
        .thenCompose(
            replies -> {
              replies.stream()
                  .filter(reply -> !reply.isEnd())
                  .forEach(
                      reply ->
                          addNames(
                              reply.expect(SftpReply.NAME, "list", directory), directory, entries));
              return replies.stream().anyMatch(SftpReply::isEnd)
                  ? CompletableFuture.completedFuture(entries)
                  : readOn(
                      channel,
                      handle,
                      directory,
                      Math.min(MOST_REQUESTS_AT_ONCE, 4 * requests),
                      entries);
            });
  }

  private static void addNames(SftpReply reply, FilePath directory, List<FileInfo> entries) {
    for (int count = reply.int32(); count > 0; count--) {
      byte[] name = reply.string();
      reply.data(); // The line that ls -l would print.
      FileInfo info = reply.attributes(directory);
      String text = new String(name, ISO_8859_1);
      if (text.contains("/")) {
        throw new IllegalArgumentException(
            "the listing of " + directory + " has a name with a slash; the server is at fault");
      }
      if (!List.of("", ".", "..").contains(text)) {
        entries.add(info.withPath(directory.resolve(FilePath.of(name))));
      }
    }
  }

  /** As {@link Link#resolve}. A session starts in the home directory. */
  CompletableFuture<FilePath> resolve(FilePath path) {
    FilePath home = FilePath.of("~");
    if (path.startsWith(home)) {
      byte[] names = path.toBytes();
      FilePath below = FilePath.of(Arrays.copyOfRange(names, 1, names.length));
      return session
          .call(new SftpRequest(SftpRequest.REALPATH).string(new byte[] {'.'}))
          .thenApply(reply -> FilePath.of(reply.expect(SftpReply.NAME, "find", home).onlyName()))
          .thenCompose(found -> followLinks(found.resolve(below)));
    }
    return followLinks(path);
  }

  private CompletableFuture<FilePath> followLinks(FilePath path) {
    return session
        .call(SftpRequest.about(SftpRequest.STAT, path))
        .thenCombine(
            session.call(SftpRequest.about(SftpRequest.REALPATH, path)),
            (seen, real) -> {
              if (seen.is(SftpReply.ATTRS)
                  && real.is(SftpReply.NAME)
                  && seen.attributes(path).kind() == FileInfo.Kind.DIRECTORY) {
                return CompletableFuture.completedFuture(FilePath.of(real.onlyName()));
              }
              return path.isRoot()
                  ? CompletableFuture.completedFuture(path)
                  : followLinks(path.parent()).thenApply(parent -> parent.resolve(path.name()));
            })
        .thenCompose(real -> real);
  }

  private static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
  }
}
