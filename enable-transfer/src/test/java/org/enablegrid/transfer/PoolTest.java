package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.FaultyProxy;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stripes and replicas. Each host is a proxy before one server, and each replica a path there. */
class PoolTest {
  private static final int SIZE_BYTES = 16_000_001;

  /** Slow enough to be caught halfway. */
  private static final long BYTES_PER_SECOND = 25_000_000;

  @TempDir Path directory;
  private TestSite site;
  private Path file;
  private final List<FaultyProxy> hosts = new CopyOnWriteArrayList<>();
  private final List<String> bypassed = new CopyOnWriteArrayList<>();
  private final List<TransferException> retries = new CopyOnWriteArrayList<>();
  private final TransferClient.Builder builder = TransferClient.builder();
  private final CompletableFuture<Void> died = new CompletableFuture<>();
  private volatile Consumer<Progress> onProgress = progress -> {};

  @BeforeEach
  void start() throws IOException {
    site = new TestSite(directory);
    file = Trees.write(site.root.resolve("a"), SIZE_BYTES);
  }

  @AfterEach
  void stop() throws Exception {
    for (FaultyProxy host : hosts) {
      host.close();
    }
    site.close();
  }

  private FaultyProxy host() throws IOException {
    hosts.add(new FaultyProxy(site.port(), (number, offset, length) -> FaultyProxy.Fate.PASS));
    return hosts.get(hosts.size() - 1);
  }

  /**
   * Carries at most 30 MB a second, so that it cannot take the whole file, and dies after so much.
   */
  private FaultyProxy slowHost(long lifeBytes) throws IOException {
    int index = hosts.size();
    Object link = new Object();
    hosts.add(
        new FaultyProxy(
            site.port(),
            (number, offset, length) -> {
              synchronized (link) {
                LockSupport.parkNanos(33L * length);
              }
              if (hosts.get(index).forwardedBytes() > lifeBytes) {
                inject(hosts.get(index));
                died.complete(null);
              }
              return FaultyProxy.Fate.PASS;
            }));
    return hosts.get(index);
  }

  private static void inject(AutoCloseable fault) {
    try {
      fault.close();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private void site(String name, FaultyProxy... stripes) throws IOException {
    String token = site.token();
    builder.site(
        Site.of(
            name,
            Arrays.stream(stripes).map(host -> "127.0.0.1:" + host.port()).toList(),
            () -> token));
  }

  /** Sites {@code a} and {@code b}, which serve the paths of their names. */
  private TransferRequest replicasAt(FaultyProxy first, FaultyProxy second) throws IOException {
    site("a", first);
    site("b", second);
    return TransferRequest.copy(Location.parse("a:a"), site.here("copy"))
        .withAlso(List.of(Location.parse("b:b")));
  }

  private TransferRequest twoReplicas() throws IOException {
    return replicasAt(slowHost(Long.MAX_VALUE), host());
  }

  private TransferResult run(TransferRequest request) throws Exception {
    TransferListener listener =
        new TransferListener() {
          @Override
          public void progressed(Progress progress) {
            onProgress.accept(progress);
          }

          @Override
          public void bypassed(Location location, String reason) {
            bypassed.add(location + ": " + reason);
          }

          @Override
          public void retrying(TransferException cause, Duration delay) {
            retries.add(cause);
          }
        };
    try (TransferClient client = builder.build()) {
      return client.start(request, listener).result().get(60, TimeUnit.SECONDS);
    }
  }

  private void onceAnythingIsStored(AutoCloseable fault) {
    onProgress =
        progress -> {
          if (progress.bytesDone() > 0) {
            onProgress = later -> {};
            inject(fault);
          }
        };
  }

  private void assertCopied(TransferRequest request) throws Exception {
    run(request).orThrow();
    assertThat(Files.mismatch(file, site.local.resolve("copy"))).isEqualTo(-1);
  }

  private void writeOtherVersion() throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    for (int at = 0; at < bytes.length; at += 10_000) {
      bytes[at]++;
    }
    Files.write(site.root.resolve("b"), bytes);
  }

  @Test
  void stripesShareAFileAndOutliveTheLossOfOne() throws Exception {
    site("all", slowHost(1_000_000), slowHost(Long.MAX_VALUE), slowHost(Long.MAX_VALUE));

    assertCopied(TransferRequest.copy(Location.parse("all:a"), site.here("copy")));

    assertThat(hosts).allMatch(host -> host.forwardedBytes() > 1_000_000);
    // The others may finish before its session has given up.
    assertThat(bypassed).allMatch(text -> text.contains(":" + hosts.get(0).port()));
    assertThat(retries).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void replicasOutliveTheLossOfEither(int lost) throws Exception {
    Files.copy(file, site.root.resolve("b"));

    assertCopied(
        replicasAt(
            slowHost(lost == 0 ? 2_000_000 : Long.MAX_VALUE),
            slowHost(lost == 1 ? 2_000_000 : Long.MAX_VALUE)));

    assertThat(died).isDone();
    assertThat(bypassed).allMatch(text -> text.contains(":" + hosts.get(lost).port()));
    assertThat(retries).isEmpty();
  }

  @Test
  void aReplicaWithOtherBytesIsNamedAndNeverMixedIn() throws Exception {
    writeOtherVersion();
    assertCopied(twoReplicas());
    assertThat(bypassed)
        .singleElement()
        .asString()
        .startsWith("b:b: it differs from a:a at or after byte");
  }

  @Test
  void aReplicaOfAnotherSizeIsNamed() throws Exception {
    Trees.write(site.root.resolve("b"), 5);
    assertCopied(twoReplicas());
    assertThat(bypassed)
        .singleElement()
        .asString()
        .contains("b:b: it has 5 bytes, and a:a has 16000001");
  }

  @Test
  void aReplicaThatLacksWhatHasArrivedCannotTakeOver() throws Exception {
    writeOtherVersion();
    FaultyProxy source = slowHost(2_000_000);
    hosts.add(
        new FaultyProxy(
            site.port(),
            (number, offset, length) -> {
              died.join();
              return FaultyProxy.Fate.PASS;
            }));
    TransferRequest request = replicasAt(source, hosts.get(1)).withRetryFor(Duration.ZERO);

    assertThat(run(request).error().orElseThrow().code())
        .isEqualTo(TransferException.Code.UNREACHABLE);
    assertThat(bypassed).anyMatch(text -> text.startsWith("b:b: it differs from a:a in content"));
    assertThat(site.local.resolve("copy")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSourceThatIsDownOrLacksTheFileIsReplaced(boolean down) throws Exception {
    file = Files.move(Trees.write(file, 1000), site.root.resolve("b"));
    TransferRequest request = twoReplicas();
    if (down) {
      hosts.get(0).close();
    }
    assertCopied(request);
    assertThat(bypassed)
        .singleElement()
        .asString()
        .contains(down ? ":" + hosts.get(0).port() : "a:a does not exist");
  }

  @Test
  void whatNoReplicaHasIsTheSourcesFailure() throws Exception {
    Files.delete(file);
    TransferResult result = run(twoReplicas());
    assertThatThrownBy(result::orThrow).hasMessageContaining("a:a does not exist");
    assertThat(bypassed).isEmpty();
  }

  @Test
  void aSourceThatChangesIsReadAfresh() throws Exception {
    site("all", host(), host());
    onceAnythingIsStored(() -> Trees.write(file, 3_000_000));
    assertCopied(
        TransferRequest.copy(Location.parse("all:a"), site.here("copy"))
            .withLimitBytesPerSecond(BYTES_PER_SECOND));
    assertThat(bypassed).isEmpty();
  }

  @Test
  void resumesFromWhatAnEarlierRunLeft() throws Exception {
    Files.copy(file, site.root.resolve("b"));
    TransferRequest request = twoReplicas();
    AtomicReference<Transfer> first = new AtomicReference<>();
    try (TransferClient client = builder.build()) {
      TransferListener cancelling =
          new TransferListener() {
            @Override
            public void progressed(Progress progress) {
              if (progress.bytesDone() > 2_000_000) {
                first.get().cancel();
              }
            }
          };
      first.set(client.start(request.withLimitBytesPerSecond(BYTES_PER_SECOND / 2), cancelling));
      assertThat(first.get().result().join().succeeded()).isFalse();
    }

    assertThat(run(request).orThrow().totals().bytesResumed()).isGreaterThan(2_000_000);
    assertThat(Files.mismatch(file, site.local.resolve("copy"))).isEqualTo(-1);
  }

  @Test
  void aTreeOfSmallFilesComesFromAPartialLocalReplicaToo() throws Exception {
    Path tree = site.root.resolve("tree");
    Path mirror = Files.createDirectories(directory.resolve("mirror/sub"));
    Files.createDirectories(tree.resolve("sub"));
    for (int i = 0; i < 120; i++) {
      Path written = Trees.write(tree.resolve("sub/" + i), 1000 * i);
      if (i != 7) {
        Files.copy(written, mirror.resolve("" + i));
      }
    }
    Files.writeString(mirror.resolve("extra"), "only the source says what the tree holds");
    site("a", host());

    run(TransferRequest.copy(Location.parse("a:tree"), site.here(""))
            .withAlso(List.of(Location.of(mirror.getParent()))))
        .orThrow();

    assertThat(Trees.describe(site.local.resolve("tree"))).isEqualTo(Trees.describe(tree));
    assertThat(hosts.get(0).forwardedBytes()).as("of 7,140,000").isLessThan(6_500_000);
    assertThat(bypassed).singleElement().asString().contains("sub/7 does not exist");
  }

  @Test
  void replicasReachASiteThroughTheClientIfAsked() throws Exception {
    file = Trees.write(file, 5_000_000);
    site("a", host());
    site("all", host(), host());
    TransferRequest request =
        TransferRequest.copy(Location.parse("a:a"), Location.parse("all:copy"))
            .withAlso(List.of(Location.of(Files.copy(file, site.local.resolve("b")))))
            .withEncryption(false);

    assertThatThrownBy(() -> run(request)).hasMessageContaining("--via-client");
    run(request.withViaClient(true)).orThrow();
    assertThat(Files.mismatch(file, site.root.resolve("copy"))).isEqualTo(-1);
  }

  @Test
  void replicasGoWithOneSource() {
    TransferRequest two =
        TransferRequest.copy(List.of(site.here("x"), site.here("y")), site.here("z"));
    assertThatThrownBy(() -> two.withAlso(List.of(site.here("w"))))
        .hasMessageContaining("one source");
  }
}
