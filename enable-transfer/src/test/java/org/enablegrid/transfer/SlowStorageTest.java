package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.storage.StagedFile;
import org.enablegrid.transfer.storage.Storage;
import org.enablegrid.transfer.testing.ForwardingStagedFile;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.TestSite;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On Lustre or NFS each create, flush and rename takes some 5 ms, so many must wait together. */
class SlowStorageTest {
  private static final int FILES = 600;

  private final SlowCall create = new SlowCall();
  private final SlowCall flush = new SlowCall();
  private final SlowCall rename = new SlowCall();

  @Test
  void smallFilesOverlapTheirCreatesFlushesAndRenames(@TempDir Path directory) throws Exception {
    try (TestSite site = TestSite.wrapping(directory, this::slow)) {
      Path files = Files.createDirectory(site.local.resolve("many"));
      for (int i = 0; i < FILES; i++) {
        Files.writeString(files.resolve("f" + i), "file " + i);
      }
      site.client()
          .start(TransferRequest.copy(site.here("many"), TestSite.there("")).withRecursive(true))
          .result()
          .join();
      for (int i = 0; i < FILES; i++) {
        assertThat(site.root.resolve("many/f" + i)).hasContent("file " + i);
      }
    }
    assertThat(List.of(create, flush, rename))
        .allSatisfy(call -> assertThat(call.mostAtOnce).hasValueGreaterThanOrEqualTo(8));
  }

  private Storage slow(Storage storage) {
    return new ForwardingStorage(storage) {
      @Override
      public StagedFile stage(FilePath path) throws IOException {
        create.await();
        return new ForwardingStagedFile(super.stage(path)) {
          @Override
          public void commit(long sizeBytes, Instant modified, int mode, boolean replace)
              throws IOException {
            flush.await();
            rename.await();
            super.commit(sizeBytes, modified, mode, replace);
          }
        };
      }
    };
  }

  private static final class SlowCall {
    private final AtomicInteger waiting = new AtomicInteger();
    final AtomicInteger mostAtOnce = new AtomicInteger();

    void await() {
      mostAtOnce.accumulateAndGet(waiting.incrementAndGet(), Math::max);
      LockSupport.parkNanos(5_000_000);
      waiting.decrementAndGet();
    }
  }
}
