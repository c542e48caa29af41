package org.enablegrid.transfer.storage;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfinementTest extends StorageFixture {
  private void assertUnreachable(Code code, String directory) {
    FilePath secret = path(directory + "/secret");
    assertFails(code, () -> storage.list(path(directory)));
    assertFails(code, () -> storage.setDirectoryAttributes(path(directory), TIME, 0777));
    assertFails(code, () -> storage.flushDirectory(path(directory)));
    assertFails(code, () -> storage.timePrecision(path(directory)));
    assertFails(code, () -> storage.open(path(directory)));
    assertFails(code, () -> storage.stat(secret));
    assertFails(code, () -> storage.open(secret));
    assertFails(code, () -> storage.stage(secret));
    assertFails(code, () -> storage.readJournal(secret));
    assertFails(code, () -> storage.createDirectory(secret));
    assertFails(code, () -> storage.createLink(secret, new byte[] {'x'}, TIME));
    assertFails(code, () -> storage.delete(secret));
    assertFails(code, () -> storage.move(secret, path("taken"), true));
    assertFails(code, () -> storage.move(path("planted"), secret, true));
  }

  private void reopen(boolean withProc) throws IOException {
    storage.close();
    storage =
        LocalStorage.open(
            root,
            List.of(),
            new Failures(null),
            withProc ? Path.of("/proc/self") : temporary.resolve("none"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noLinkIsFollowed(boolean withProc) throws IOException {
    reopen(withProc);
    Path secret = Files.writeString(outside.resolve("secret"), "secret");
    Files.createSymbolicLink(root.resolve("out"), outside);
    Files.createSymbolicLink(root.resolve("file"), secret);
    assertUnreachable(Code.INVALID, "out");
    assertThat(assertFails(Code.INVALID, () -> storage.open(path("out/secret"))))
        .startsWith("out is a symbolic link");
    put(storage, path("file"), "in its place");
    storage.delete(path("out"));
    assertThat(secret).hasContent("secret");
  }

  @Test
  void theRootItselfMayBeALink() throws IOException {
    try (Storage linked =
        LocalStorage.open(Files.createSymbolicLink(temporary.resolve("link"), root))) {
      put(linked, path("f"), "data");
    }
    assertThat(root.resolve("f")).hasContent("data");
  }

  @Test
  void aHiddenDirectoryIsHiddenUnderAnyName() throws IOException {
    Path state = Files.createDirectories(root.resolve("home/state"));
    assertFails(Code.INVALID, () -> LocalStorage.open(state.resolve("."), List.of(state)));
    storage.close();
    storage = LocalStorage.open(root, List.of(state));
    Files.move(state, root.resolve("home/renamed"));
    FilePath hidden = path("home/renamed");
    assertThat(list(storage, "home")).isEmpty();
    assertUnreachable(Code.PERMISSION_DENIED, "home/renamed");
    assertFails(Code.PERMISSION_DENIED, () -> storage.stat(hidden));
    assertFails(Code.PERMISSION_DENIED, () -> storage.createDirectory(hidden));
    assertFails(Code.PERMISSION_DENIED, () -> storage.delete(hidden));
    assertFails(Code.ALREADY_EXISTS, () -> put(storage, hidden, "file"));
    assertFails(Code.INVALID, () -> storage.delete(path("home")));
    assertFails(Code.PERMISSION_DENIED, () -> storage.move(path("home"), path("moved"), true));
    assertThat(root.resolve("home/renamed")).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theNextRequestSeesWhatTheOperatorDid(boolean withProc) throws Exception {
    reopen(withProc);
    run("mkdir", "-p", "a/b");
    put(storage, path("a/b/first"), "1");
    run("sh", "-c", "rm -r a && mkdir -p a/b");
    put(storage, path("a/b/second"), "2");
    assertThat(root.resolve("a/b").toFile().list()).containsExactly("second");

    run("mv", "a", "old");
    assertThat(storage.stat(path("a/b/second"))).isEmpty();
    assertThat(get(storage, path("old/b/second"))).isEqualTo("2");

    run("sh", "-c", "mv old ../outside && ln -s ../outside/old old");
    assertFails(Code.INVALID, () -> storage.open(path("old/b/second")));

    run("sh", "-c", "cd .. && mv root former && mkdir root");
    assertThat(list(storage, "")).isEmpty();
  }

  @Test
  void nothingIsCommittedIntoADirectoryThatHasLeft() throws IOException {
    storage.createDirectory(path("d"));
    try (StagedFile file = storage.stage(path("d/f"))) {
      Files.move(root.resolve("d"), outside.resolve("d"));
      storage.createDirectory(path("d"));
      assertFails(Code.BUSY, () -> file.commit(0, TIME, 0644, true));
      file.abort();
    }
    assertThat(outside.resolve("d")).isEmptyDirectory();
  }

  @Test
  void aLinkSwappedInMeanwhileLeadsNowhere() throws Exception {
    Files.writeString(outside.resolve("f"), "secret");
    Files.writeString(Files.createDirectory(root.resolve("real")).resolve("f"), "public");
    Files.createSymbolicLink(root.resolve("link"), outside);
    Inode before = Inode.of(outside);
    AtomicBoolean done = new AtomicBoolean();
    ExecutorService thread = Executors.newSingleThreadExecutor();
    Future<?> swapper =
        thread.submit(
            () -> {
              while (!done.get()) {
                for (String name : List.of("real", "link")) {
                  Files.move(root.resolve(name), root.resolve("d"), ATOMIC_MOVE);
                  LockSupport.parkNanos(20_000);
                  Files.move(root.resolve("d"), root.resolve(name), ATOMIC_MOVE);
                }
              }
              return null;
            });
    try {
      for (int served = 0, refused = 0; (served < 100 || refused < 5000) && !swapper.isDone(); ) {
        try {
          assertThat(get(storage, path("d/f"))).isEqualTo("public");
          served++;
          storage.stage(path("d/staged")).close();
          storage.createDirectory(path("d/made"));
          storage.setDirectoryAttributes(path("d"), TIME, 0711);
        } catch (TransferException e) {
          refused++;
        }
      }
    } finally {
      done.set(true);
      thread.shutdown();
      swapper.get();
    }
    assertThat(Inode.of(outside)).isEqualTo(before);
  }

  @Test
  void handlesOutliveTheCacheAndNoneLeaks() throws IOException {
    storage.createDirectory(path("first"));
    try (StagedFile early = storage.stage(path("first/f"))) {
      for (int i = 0; i < 200; i++) {
        FilePath directory = path("d" + i);
        FilePath file = directory.resolve(path("f"));
        storage.createDirectory(directory);
        try (StagedFile staged = storage.stage(file)) {
          staged.writeJournal(new byte[1]);
          assertFails(Code.BUSY, () -> storage.stage(file));
          assertFails(Code.BUSY, () -> storage.delete(directory));
        }
        assertFails(Code.NOT_FOUND, () -> storage.open(file));
        assertThat(list(storage, "d" + i)).isEmpty();
      }
      assertThat(openDescriptors()).isBetween(2L, 70L);
      early.commit(0, TIME, 0644, true);
    }
    assertThat(get(storage, path("first/f"))).isEmpty();
    storage.close();
    assertThat(openDescriptors()).isZero();
    assertFails(Code.STORAGE, () -> storage.stat(FilePath.ROOT));
  }

  private long openDescriptors() throws IOException {
    long count = 0;
    for (File link : new File("/proc/self/fd").listFiles()) {
      count += link.getCanonicalFile().toPath().startsWith(root.toRealPath()) ? 1 : 0;
    }
    return count;
  }
}
