package org.enablegrid.transfer.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs a second JVM: locks, another locale, fewer rights, a small disk. */
class OtherProcessTest extends StorageFixture {
  private static final FilePath FILE = path("f");
  private static final FilePath NOT_UTF8 = FilePath.of(new byte[] {'a', (byte) 0xff, (byte) 0xc3});

  @Test
  void aLockLastsAsLongAsItsProcess() throws Exception {
    Process owner = start("hold", List.of());
    try {
      assertThat(owner.inputReader().readLine()).isEqualTo("holding");
      assertFails(Code.BUSY, () -> storage.stage(FILE));
      // So it looks in the middle of a commit.
      Files.setAttribute(root.resolve(".f.egrid-part"), "unix:mode", 0444);
      assertFails(Code.BUSY, () -> storage.stage(FILE));
      Files.setAttribute(root.resolve(".f.egrid-part"), "unix:mode", 0600);
    } finally {
      owner.destroyForcibly().waitFor();
    }
    try (StagedFile file = storage.stage(FILE)) {
      assertThat(text(file)).isEqualTo("half");
    }
  }

  @Test
  void neitherARivalStorageNorAFailedCommitDropsTheLock() throws Exception {
    put(storage, FILE, "old");
    try (StagedFile file = storage.stage(FILE)) {
      assertFails(Code.ALREADY_EXISTS, () -> file.commit(0, TIME, 0644, false));
      try (Storage rival = LocalStorage.open(root)) {
        assertFails(Code.BUSY, () -> rival.stage(FILE));
      }
      assertPasses("busy", List.of());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"C", "C.UTF-8"})
  void namesSurviveAnyLocale(String locale) throws Exception {
    assertPasses("names", List.of("env", "LC_ALL=" + locale));
    run("sh", "-c", "n=$(printf 'a\\377\\303'); test -f $n/$n && test $(readlink link) = $n");
  }

  @Test
  void permissionsAreExplainedAndADropBoxWorks() throws Exception {
    assertPasses(
        "rights",
        isRoot() ? List.of("setpriv", "--bounding-set=-all", "--inh-caps=-all") : List.of());
  }

  @Test
  void aFullDiskIsNamedAndLosesNothing() throws Exception {
    assertPasses("full", onSmallDisk());
  }

  @Test
  void aRootThatIsUnmountedIsRefusedUntilItIsBack() throws Exception {
    assertPasses("unmounted", onSmallDisk());
    assertThat(root).isEmptyDirectory();
  }

  private List<String> onSmallDisk() throws Exception {
    List<String> onSmallDisk =
        List.of(
            "unshare",
            "-rm",
            "sh",
            "-c",
            "mount -t tmpfs -o size=256k small \"$0\" && exec \"$@\"",
            root.toString());
    needs(
        new ProcessBuilder("sh", "-c", "unshare -rm true").start().waitFor() == 0,
        "mount namespaces");
    return onSmallDisk;
  }

  @Test
  void aSharedDirectoryLendsItsGroupAndAForeignLeftoverIsNotAdopted() throws Exception {
    needs(isRoot(), "root");
    Files.setAttribute(root, "unix:gid", 4242);
    Files.setAttribute(root, "unix:mode", 02775);
    Files.setAttribute(
        Files.writeString(root.resolve(".f.egrid-part"), "theirs"), "unix:uid", 4243);
    put(storage, FILE, "ours");
    assertThat(Files.readAttributes(root.resolve("f"), "unix:uid,gid"))
        .containsEntry("uid", 0)
        .containsEntry("gid", 4242);
  }

  private boolean isRoot() throws IOException {
    return Inode.of(outside).owner() == 0;
  }

  private static void needs(boolean present, String what) {
    assumeTrue(present || "true".equals(System.getenv("CI")), "needs " + what);
    assertThat(present).as(what).isTrue();
  }

  private Process start(String scenario, List<String> wrapper) throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(
        List.of(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            OtherProcessTest.class.getName(),
            scenario,
            root.toString()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    return builder.start();
  }

  private void assertPasses(String scenario, List<String> wrapper) throws Exception {
    Process process = start(scenario, wrapper);
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  public static void main(String[] args) throws Exception {
    Path root = Path.of(args[1]);
    try (Storage storage = LocalStorage.open(root, List.of())) {
      switch (args[0]) {
        case "hold" -> hold(storage);
        case "busy" -> assertFails(Code.BUSY, () -> storage.stage(FILE));
        case "names" -> useOddNames(storage);
        case "rights" -> meetPermissions(storage, root);
        case "full" -> fillDisk(storage);
        case "unmounted" -> loseMount(storage, root);
        default -> throw new IllegalArgumentException(args[0]);
      }
    }
  }

  private static void hold(Storage storage) throws IOException {
    try (StagedFile file = storage.stage(FILE)) {
      file.write(bytes("half"), 0);
      System.out.println("holding");
      System.in.read();
    }
  }

  private static void useOddNames(Storage storage) throws IOException {
    storage.createDirectory(NOT_UTF8);
    put(storage, NOT_UTF8.resolve(NOT_UTF8), "data");
    put(storage, path("é"), "accent");
    storage.createLink(path("link"), NOT_UTF8.toBytes(), TIME);
    assertThat(list(storage, "")).containsExactlyInAnyOrder(NOT_UTF8, path("é"), path("link"));
    assertThat(get(storage, NOT_UTF8.resolve(NOT_UTF8))).isEqualTo("data");
    assertThat(storage.stat(path("link")).orElseThrow().linkTarget()).isEqualTo(NOT_UTF8.toBytes());
    assertThat(assertFails(Code.INVALID, () -> storage.open(NOT_UTF8))).startsWith("a\\xff\\xc3 ");
  }

  private static void meetPermissions(Storage storage, Path root) throws IOException {
    storage.createDirectory(path("fixed"));
    storage.setDirectoryAttributes(path("fixed"), TIME, 0555);
    assertThat(assertFails(Code.PERMISSION_DENIED, () -> storage.stage(path("fixed/f"))))
        .contains("fixed/f");
    storage.stage(FILE).commit(0, TIME, 0, false);
    assertThat(storage.stat(FILE).orElseThrow().modified()).isEqualTo(TIME);
    assertFails(Code.PERMISSION_DENIED, () -> storage.open(FILE));

    Files.setAttribute(root, "unix:mode", 0300);
    try (Storage dropBox = LocalStorage.open(root)) {
      assertFails(Code.PERMISSION_DENIED, () -> dropBox.list(FilePath.ROOT));
      put(dropBox, FILE, "dropped");
      dropBox.createDirectory(path("d"));
      put(dropBox, path("d/f"), "below");
      dropBox.flushDirectory(FilePath.ROOT);
      assertThat(get(dropBox, FILE)).isEqualTo("dropped");
    } finally {
      Files.setAttribute(root, "unix:mode", 0700);
    }
  }

  private static void loseMount(Storage storage, Path root) throws Exception {
    storage.createDirectory(path("a b"));
    assertThat(storage.freeBytes(path("a b"))).hasValue(256 << 10);
    try (Storage inner = LocalStorage.open(root.resolve("a b"));
        StagedFile open = storage.stage(FILE)) {
      assertThat(new ProcessBuilder("umount", "-l", root.toString()).start().waitFor()).isZero();

      assertFails(Code.STORAGE, () -> open.commit(0, TIME, 0644, true));
      assertFails(Code.STORAGE, () -> storage.stat(FILE));
      assertFails(Code.STORAGE, () -> storage.list(FilePath.ROOT));
      assertFails(Code.STORAGE, () -> storage.stage(path("g")));
      assertThat(assertFails(Code.STORAGE, () -> inner.stat(FilePath.ROOT)))
          .contains("no longer mounted");
    }
    assertThat(
            new ProcessBuilder("mount", "-t", "tmpfs", "again", root.toString()).start().waitFor())
        .isZero();
    put(storage, FILE, "back");
  }

  private static void fillDisk(Storage storage) throws IOException {
    put(storage, FILE, "old");
    try (StagedFile file = storage.stage(FILE)) {
      file.writeJournal(new byte[] {1});
      assertThat(assertFails(Code.NO_SPACE, () -> file.write(ByteBuffer.allocate(1 << 20), 0)))
          .startsWith("cannot write f: the disk small is full");
      assertFails(Code.NO_SPACE, () -> file.writeJournal(new byte[] {2}));
    }
    assertThat(get(storage, FILE)).isEqualTo("old");
    assertThat(storage.readJournal(FILE).orElseThrow()).containsExactly(1);
    try (StagedFile file = storage.stage(FILE)) {
      assertThat(file.sizeBytes()).isPositive();
    }
  }
}
