package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.Test;

class ReplacingTest extends SiteTest {
  private Path source;
  private Path target;
  private TransferRequest upload;

  private Transfer startReplacing() throws IOException {
    source = Trees.write(site.local.resolve("f"), 3_000_000);
    target = Files.writeString(site.root.resolve("f"), "old");
    upload = TransferRequest.copy(site.here("f"), TestSite.there("f"));
    Transfer slow = client.start(upload.withLimitBytesPerSecond(1_500_000));
    await().pollInterval(Duration.ofMillis(10)).until(() -> slow.progress().bytesDone() > 0);
    return slow;
  }

  @Test
  void theSameVersionArrivingMeanwhileIsNoEdit() throws IOException {
    Transfer slow = startReplacing();

    Files.write(target, Files.readAllBytes(source));
    Files.setLastModifiedTime(target, Files.getLastModifiedTime(source));

    slow.result().join().orThrow();
    assertThat(target).hasSameBinaryContentAs(source);
  }

  @Test
  void anEditMadeWhileItsFileIsBeingReplacedSurvives() throws IOException {
    Transfer slow = startReplacing();

    Files.writeString(target, "edited");

    assertThat(failureOf(slow.result().join())).hasMessageContaining("changed at the destination");
    assertThat(target).hasContent("edited");
    run(upload).orThrow();
    assertThat(target).hasSameBinaryContentAs(source);
  }
}
