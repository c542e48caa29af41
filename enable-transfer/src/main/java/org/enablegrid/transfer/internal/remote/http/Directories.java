package org.enablegrid.transfer.internal.remote.http;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** Makes and removes a WebDAV server's directories, and removes its files. Lives on the loop. */
final class Directories {
  private final HttpSession session;
  private final Catalogue catalogue;
  private final Map<FilePath, CompletableFuture<Boolean>> ensured = new HashMap<>();

  Directories(HttpSession session, Catalogue catalogue) {
    this.session = session;
    this.catalogue = catalogue;
  }

  /**
   * Makes a directory and its parents if they are known to be missing, and says whether it is new.
   * A token may allow a file and nothing above it, and an object store has no directories.
   */
  CompletableFuture<Boolean> ensure(FilePath path) {
    CompletableFuture<Boolean> known = ensured.get(path);
    if (known == null || known.isCompletedExceptionally()) {
      known =
          path.isRoot()
              ? completedFuture(false)
              : isMissing(path)
                  .thenCompose(missing -> missing ? make(path) : completedFuture(false));
      ensured.put(path, known);
    }
    return known;
  }

  private CompletableFuture<Boolean> isMissing(FilePath path) {
    CompletableFuture<Boolean> parent = ensured.get(path.parent());
    return (parent == null || parent.isCompletedExceptionally() ? completedFuture(false) : parent)
        .thenCompose(parentIsNew -> parentIsNew ? completedFuture(true) : lookFor(path));
  }

  private CompletableFuture<Boolean> lookFor(FilePath path) {
    return catalogue
        .stat(path)
        .thenApply(
            found -> {
              if (found.filter(info -> info.kind() != FileInfo.Kind.DIRECTORY).isPresent()) {
                throw failure(
                    TransferException.Code.ALREADY_EXISTS,
                    path,
                    " is a file; remove it or choose another name");
              }
              return found.isEmpty();
            })
        .exceptionallyCompose(
            thrown ->
                Failures.from(thrown).code() == TransferException.Code.PERMISSION_DENIED
                    ? completedFuture(false)
                    : failedFuture(thrown));
  }

  private CompletableFuture<Boolean> make(FilePath path) {
    return ensure(path.parent())
        .thenCompose(parent -> session.ask(mkcol(path)))
        .thenApply(reply -> !reply.isUnsupported() && session.succeeded(reply).isSuccess());
  }

  private static Request mkcol(FilePath path) {
    return new Request("MKCOL", path).toDirectory();
  }

  /** As {@link #ensure}, but it fails unless the directory is then there. */
  CompletableFuture<Void> create(FilePath path) {
    return ensure(path)
        .thenCompose(
            made ->
                made ? completedFuture(true) : catalogue.stat(path).thenApply(Optional::isPresent))
        .thenCompose(
            there ->
                there
                    ? completedFuture(null)
                    : session.ask(mkcol(path)).thenAccept(session::succeeded));
  }

  CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    ensured.keySet().removeIf(known -> known.startsWith(path));
    return catalogue
        .stat(path)
        .thenCompose(
            found -> {
              if (found.isEmpty()) {
                return failedFuture(Failures.notFound(session.remote.locate(path)));
              }
              if (found.get().kind() != FileInfo.Kind.DIRECTORY) {
                return remove(new Request("DELETE", path));
              }
              return recursive ? removeTree(path) : removeIfEmpty(path);
            });
  }

  /** DELETE takes a whole tree, so the directory must first be seen to be empty. */
  private CompletableFuture<Void> removeIfEmpty(FilePath path) {
    if (!catalogue.listsEverything()) {
      throw failure(
          TransferException.Code.INVALID,
          path,
          " may hold names that its index page hides; remove it recursively (-r)");
    }
    return catalogue
        .children(path)
        .thenCompose(
            children -> {
              if (!children.isEmpty()) {
                throw failure(
                    TransferException.Code.INVALID,
                    path,
                    " is not empty; remove it recursively (-r)");
              }
              return remove(new Request("DELETE", path).toDirectory());
            });
  }

  /** XRootD removes only empty directories. */
  private CompletableFuture<Void> removeTree(FilePath path) {
    Request request = new Request("DELETE", path).toDirectory();
    return session
        .ask(request)
        .thenCompose(
            reply -> {
              if (isRemoved(reply)) {
                return completedFuture(null);
              }
              if (!catalogue.listsEverything()) {
                return failedFuture(session.refusal(reply));
              }
              return catalogue
                  .children(path)
                  .thenCompose(
                      children ->
                          CompletableFuture.allOf(
                              children.stream()
                                  .map(
                                      child ->
                                          child.kind() == FileInfo.Kind.DIRECTORY
                                              ? removeTree(path.resolve(child.path()))
                                              : remove(
                                                  new Request(
                                                      "DELETE", path.resolve(child.path()))))
                                  .toArray(CompletableFuture<?>[]::new)))
                  .thenCompose(emptied -> remove(request));
            });
  }

  private CompletableFuture<Void> remove(Request request) {
    return session
        .ask(request)
        .thenCompose(
            reply ->
                isRemoved(reply) ? completedFuture(null) : failedFuture(session.refusal(reply)));
  }

  /** A multi-status lists what could not be removed. */
  private static boolean isRemoved(Reply reply) {
    return reply.isSuccess() && reply.status() != Reply.MULTI_STATUS;
  }

  private CompletionException failure(TransferException.Code code, FilePath path, String problem) {
    return new CompletionException(
        new TransferException(code, session.remote.locate(path) + problem));
  }
}
