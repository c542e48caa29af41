package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.transfer.testing.TestSite.there;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.storage.StagedFile;
import org.enablegrid.transfer.storage.Storage;
import org.enablegrid.transfer.testing.ForwardingStagedFile;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.PowerCutStorage;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What has been reported as done is still there after a power cut. */
class PowerCutTest {
  private TestSite site;
  private PowerCutStorage storage;
  private TransferRequest request;
  private volatile CountDownLatch committing = new CountDownLatch(0);

  @BeforeEach
  void serve(@TempDir Path directory) throws IOException {
    site =
        TestSite.wrapping(
            directory,
            local ->
                storage =
                    new PowerCutStorage(new SlowToCommit(local), directory.resolve("root"), 1));
    Trees.write(site.local.resolve("tree/sub/large"), 3_000_000);
    request = TransferRequest.copy(site.here("tree"), there("in/"));
  }

  @AfterEach
  void stop() throws Exception {
    site.close();
  }

  @Test
  void aSuccessLosesNothing() throws IOException {
    Trees.make(site.local, "tree/small", "tree/empty/");
    Files.createSymbolicLink(site.local.resolve("tree/link"), Path.of("small"));

    succeedAndCut();
  }

  @Test
  void norDoTheDirectoriesThatAnEarlierRunMade() throws IOException {
    Transfer first = site.client().start(request.withLimitBytesPerSecond(100_000));
    await().until(() -> Files.exists(site.root.resolve("in/tree/sub/.large.egrid-part")));
    first.cancel();
    first.result().join();

    succeedAndCut();
  }

  @Test
  void norDoesAFileThatWasCommittedAsItsRunWasCancelled() throws IOException {
    committing = new CountDownLatch(2);
    Transfer first = site.client().start(request);
    await().until(() -> committing.getCount() == 1);
    first.cancel();
    first.result().join();
    committing.countDown();
    await().until(() -> Files.exists(site.root.resolve("in/tree/sub/large")));

    succeedAndCut();
  }

  private void succeedAndCut() throws IOException {
    site.client().start(request).result().join().orThrow();
    site.stop();
    storage.cut(true);

    assertThat(Trees.describe(site.root.resolve("in/tree")))
        .isEqualTo(Trees.describe(site.local.resolve("tree")));
  }

  private final class SlowToCommit extends ForwardingStorage {
    SlowToCommit(Storage delegate) {
      super(delegate);
    }

    @Override
    public StagedFile stage(FilePath path) throws IOException {
      return new ForwardingStagedFile(super.stage(path)) {
        @Override
        public void commit(long sizeBytes, Instant modified, int mode, boolean replace)
            throws IOException {
          committing.countDown();
          await().pollDelay(Duration.ZERO).until(() -> committing.getCount() == 0);
          super.commit(sizeBytes, modified, mode, replace);
        }
      };
    }
  }
}
