package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.transfer.testing.TestSite.there;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.enablegrid.transfer.internal.engine.Coordinator;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.storage.StagedFile;
import org.enablegrid.transfer.testing.FaultyProxy;
import org.enablegrid.transfer.testing.ForwardingReadableFile;
import org.enablegrid.transfer.testing.ForwardingStagedFile;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.Recorder;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A site whose storage is full, slow, coarse or changing. */
class StorageFaultTest {
  private static final int FILE_BYTES = 6_000_000;

  /** Runs before a read or write at an offset. */
  private interface Hook {
    void before(long offset) throws IOException;
  }

  @TempDir Path directory;
  private TestSite site;

  @AfterEach
  void stopSite() throws Exception {
    site.close();
  }

  private TransferResult run(TransferRequest request) throws IOException {
    return site.client().start(request).result().join();
  }

  private void serveWithReadHook(Hook hook) throws IOException {
    site =
        TestSite.wrapping(
            directory,
            storage ->
                new ForwardingStorage(storage) {
                  @Override
                  public ReadableFile open(FilePath path) throws IOException {
                    return new ForwardingReadableFile(super.open(path)) {
                      @Override
                      public int read(ByteBuffer into, long offset) throws IOException {
                        hook.before(offset);
                        return super.read(into, offset);
                      }
                    };
                  }
                });
  }

  private void serveStaging(UnaryOperator<StagedFile> wrapper) throws IOException {
    site =
        TestSite.wrapping(
            directory,
            storage ->
                new ForwardingStorage(storage) {
                  @Override
                  public StagedFile stage(FilePath path) throws IOException {
                    return wrapper.apply(super.stage(path));
                  }
                });
  }

  @ParameterizedTest
  @ValueSource(ints = {FILE_BYTES / 3, FILE_BYTES, 2 * FILE_BYTES})
  void aSourceThatChangesOnceArrivesAsItsNewVersion(int newBytes) throws IOException {
    Path file = directory.resolve("root/f");
    AtomicBoolean changed = new AtomicBoolean();
    serveWithReadHook(
        offset -> {
          if (offset > FILE_BYTES / 2 && !changed.getAndSet(true)) {
            FileTime time = Files.getLastModifiedTime(file);
            Files.setLastModifiedTime(Files.write(file, new byte[newBytes]), time);
          }
        });
    Trees.write(file, FILE_BYTES);
    Recorder heard = new Recorder();

    site.client()
        .start(TransferRequest.copy(there("f"), site.here("")), heard)
        .result()
        .join()
        .orThrow();

    assertThat(site.local.resolve("f")).hasBinaryContent(new byte[newBytes]);
    heard.assertProgressOnlyRoseToItsTotal();
  }

  @Test
  void aSourceThatKeepsChangingIsReportedAndLeavesNothing() throws IOException {
    Path file = directory.resolve("root/f");
    serveWithReadHook(offset -> Files.write(file, new byte[1], StandardOpenOption.APPEND));
    Trees.write(file, FILE_BYTES);

    assertThat(SiteTest.failureOf(run(TransferRequest.copy(there("f"), site.here("")))).code())
        .isEqualTo(Code.SOURCE_CHANGED);
    assertThat(site.local).isEmptyDirectory();
  }

  @Test
  void aSourceThatVanishesIsReported() throws IOException {
    Path file = directory.resolve("root/f");
    serveWithReadHook(offset -> Files.deleteIfExists(file));
    Trees.write(file, FILE_BYTES);

    assertThat(SiteTest.failureOf(run(TransferRequest.copy(there("f"), site.here("")))).code())
        .isEqualTo(Code.NOT_FOUND);
    assertThat(site.local).isEmptyDirectory();
  }

  @Test
  void aSourceThatFailsToReadIsResumedOnceMended() throws IOException {
    AtomicBoolean broken = new AtomicBoolean(true);
    serveWithReadHook(
        offset -> {
          if (offset > FILE_BYTES / 2 && broken.get()) {
            await()
                .until(
                    () ->
                        Trees.names(site.local).size() == 2
                            && Files.size(site.local.resolve(".f.egrid-part")) > FILE_BYTES / 4);
            throw new IOException("Input/output error");
          }
        });
    Path file = Trees.write(site.root.resolve("f"), FILE_BYTES);
    TransferRequest request =
        TransferRequest.copy(there("f"), site.here(""))
            .withStreams(1)
            .withLimitBytesPerSecond(12_000_000);

    assertThat(SiteTest.failureOf(run(request)).code()).isEqualTo(Code.STORAGE);
    broken.set(false);

    assertThat(run(request).orThrow().totals().bytesResumed()).isPositive();
    assertThat(site.local.resolve("f")).hasSameBinaryContentAs(file);
  }

  @Test
  void anEndlessDirectoryIsListedOnlyAsFarAsItsFilesAreUnderWay() throws IOException {
    AtomicLong listed = new AtomicLong();
    CountDownLatch readerClosed = new CountDownLatch(1);
    site =
        TestSite.wrapping(
            directory,
            storage ->
                new ForwardingStorage(storage) {
                  @Override
                  public DirectoryReader list(FilePath path) {
                    return new DirectoryReader() {
                      @Override
                      public FileInfo next() {
                        FilePath name = path.resolve(FilePath.of("f" + listed.getAndIncrement()));
                        return FileInfo.of(name, FileInfo.Kind.FILE, 1, Instant.EPOCH, 0644);
                      }

                      @Override
                      public void close() {
                        readerClosed.countDown();
                      }
                    };
                  }
                });
    Files.createDirectory(site.root.resolve("endless"));

    Transfer transfer =
        site.client()
            .start(
                TransferRequest.copy(there("endless"), site.here("")).withLimitBytesPerSecond(1));
    await().until(() -> transfer.progress().filesFound() >= Coordinator.MAX_ACTIVE_ENTRIES - 1);
    transfer.cancel();

    assertThat(transfer.result().join().totals().listed()).isFalse();
    await().until(() -> readerClosed.getCount() == 0);
    assertThat(listed).hasValueLessThan(Coordinator.MAX_ACTIVE_ENTRIES + 1000);
  }

  @Test
  void aFullDiskStopsTheTransferKeepsTheOldFileAndIsResumed() throws IOException {
    AtomicLong freeBytes = new AtomicLong(FILE_BYTES / 2);
    serveStaging(
        staged ->
            new ForwardingStagedFile(staged) {
              @Override
              public void write(ByteBuffer from, long offset) throws IOException {
                if (freeBytes.addAndGet(-from.remaining()) < 0) {
                  throw new TransferException(Code.NO_SPACE, "the disk /data is full");
                }
                super.write(from, offset);
              }
            });
    Path file = Trees.write(site.local.resolve("f"), FILE_BYTES);
    Path copy = Files.writeString(site.root.resolve("f"), "old");
    TransferRequest request = TransferRequest.copy(site.here("f"), there(""));

    assertThat(run(request).error().orElseThrow()).hasMessage("site: the disk /data is full");
    assertThat(copy).hasContent("old");
    freeBytes.set(FILE_BYTES);
    assertThat(run(request).orThrow().totals().bytesResumed()).isGreaterThan(FILE_BYTES / 4);
    assertThat(copy).hasSameBinaryContentAs(file);
  }

  @Test
  void aFailedFlushIsNeverASuccess() throws IOException {
    serveStaging(
        staged ->
            new ForwardingStagedFile(staged) {
              @Override
              public void flush() throws IOException {
                throw new IOException("Input/output error");
              }
            });
    Trees.write(site.local.resolve("f"), 60_000_000);

    assertThat(SiteTest.failureOf(run(TransferRequest.copy(site.here("f"), there("")))).code())
        .isEqualTo(Code.STORAGE);
    await().until(() -> Trees.names(site.root).equals(List.of(".state")));
  }

  @Test
  void slowCommitsOverlap() throws IOException {
    AtomicInteger committing = new AtomicInteger();
    AtomicInteger mostAtOnce = new AtomicInteger();
    serveStaging(
        staged ->
            new ForwardingStagedFile(staged) {
              @Override
              public void commit(long sizeBytes, Instant modified, int mode, boolean replace)
                  throws IOException {
                mostAtOnce.accumulateAndGet(committing.incrementAndGet(), Math::max);
                LockSupport.parkNanos(15_000_000);
                committing.decrementAndGet();
                super.commit(sizeBytes, modified, mode, replace);
              }
            });
    for (int i = 0; i < 400; i++) {
      Trees.write(site.local.resolve("tree/f" + i), 100);
    }

    run(TransferRequest.copy(site.here("tree"), there(""))).orThrow();

    assertThat(mostAtOnce).hasValueGreaterThan(16);
  }

  @Test
  void aDestinationThatKeepsWholeSecondsIsUpToDateTheSecondTime() throws IOException {
    site =
        TestSite.wrapping(
            directory,
            storage ->
                new ForwardingStorage(storage) {
                  @Override
                  public Optional<FileInfo> stat(FilePath path) throws IOException {
                    return super.stat(path)
                        .map(
                            found ->
                                FileInfo.of(
                                    path,
                                    found.kind(),
                                    found.sizeBytes(),
                                    Instant.ofEpochSecond(found.modified().getEpochSecond()),
                                    found.mode()));
                  }

                  @Override
                  public Duration timePrecision(FilePath in) {
                    return Duration.ofSeconds(1);
                  }
                });
    Files.setLastModifiedTime(
        Trees.write(site.local.resolve("f"), 10), FileTime.fromMillis(1_000_700));
    TransferRequest request = TransferRequest.copy(site.here("f"), there(""));
    run(request).orThrow();

    assertThat(run(request).orThrow().totals().filesSkipped()).isEqualTo(1);
  }

  @Test
  void aChecksumMayTakeLongerThanAnySilenceThatASessionBears() throws IOException {
    serveWithReadHook(offset -> LockSupport.parkNanos(2 * Session.SILENCE_NANOS + 1_000_000_000));
    Files.writeString(site.root.resolve("f"), "123456789");
    try (FaultyProxy proxy =
        new FaultyProxy(
            site.port(),
            (connection, offset, length) ->
                connection == 0 ? FaultyProxy.Fate.PASS : FaultyProxy.Fate.CUT)) {
      assertThat(
              site.client(proxy.port(), site.token())
                  .checksum(there("f"), ChecksumAlgorithm.CRC32C))
          .isEqualTo("e3069283");
    }
  }
}
