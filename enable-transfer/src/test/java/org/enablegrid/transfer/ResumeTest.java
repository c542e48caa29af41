package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Transfers that are stopped, repeated, or run twice at once. */
class ResumeTest extends SiteTest {
  private static final int FILE_BYTES = 20_000_000;

  private Transfer startSlowly(TransferRequest request) {
    Transfer transfer = client.start(request.withLimitBytesPerSecond(6_000_000));
    await()
        .pollInterval(Duration.ofMillis(10))
        .until(() -> transfer.progress().bytesDone() > 1_000_000);
    return transfer;
  }

  private long interrupt(TransferRequest request) {
    Transfer first = startSlowly(request);
    first.cancel();
    TransferResult result = first.result().join();
    assertThat(failureOf(result).code()).isEqualTo(Code.CANCELLED);
    return result.totals().bytesDone();
  }

  private Progress rerun(TransferRequest request) throws TransferException {
    return run(request).orThrow().totals();
  }

  @ParameterizedTest
  @EnumSource
  void theSameRequestResumesInsideAFileAndTheOldOneStaysUntilThen(Way way) throws IOException {
    Path file = Trees.write(way.from(site).resolve("f"), FILE_BYTES);
    Path copy = Files.writeString(way.to(site).resolve("f"), "old");
    interrupt(way.copy(site, "f", ""));
    assertThat(copy).hasContent("old");

    Progress totals = rerun(way.copy(site, "f", ""));

    assertThat(totals.bytesResumed()).isGreaterThan(1_000_000);
    assertThat(totals.bytesResumed() + totals.bytesMoved()).isEqualTo(FILE_BYTES);
    assertThat(copy).hasSameBinaryContentAs(file);
    assertThat(Trees.names(way.to(site))).containsExactly("f");
  }

  @ParameterizedTest
  @EnumSource
  void aResumeTrustsNeitherWhatWasLeftNorTheSource(Way way) throws IOException {
    Path file = Trees.write(way.from(site).resolve("f"), FILE_BYTES);
    interrupt(way.copy(site, "f", ""));
    Trees.write(file, FILE_BYTES / 2);

    Progress totals = rerun(way.copy(site, "f", ""));

    assertThat(totals.bytesResumed()).isZero();
    assertThat(way.to(site).resolve("f")).hasSameBinaryContentAs(file);
  }

  @ParameterizedTest
  @EnumSource
  void aSecondRunOfTheSameJobNamesTheFirstAndStops(Way way) throws IOException {
    Trees.write(way.from(site).resolve("tree/f"), FILE_BYTES);
    Transfer first = startSlowly(way.copy(site, "tree", ""));

    TransferException sameJob = run(way.copy(site, "tree", "")).error().orElseThrow();
    TransferException sameFile = failureOf(run(way.copy(site, "tree/f", "tree/")));

    assertThat(List.of(sameJob, sameFile))
        .allMatch(failure -> failure.code() == Code.BUSY)
        .allSatisfy(
            failure ->
                assertThat(failure)
                    .hasMessageContaining("process " + ProcessHandle.current().pid()));
    assertThat(first.result()).isNotDone();
  }

  @Test
  void aDeadlineStopsTheTransfer() throws IOException {
    Trees.write(Way.DOWN.from(site).resolve("f"), FILE_BYTES);

    TransferResult result =
        run(
            Way.DOWN
                .copy(site, "f", "")
                .withLimitBytesPerSecond(1000)
                .withDeadline(Duration.ofMillis(300)));

    assertThat(failureOf(result).code()).isEqualTo(Code.DEADLINE_EXCEEDED);
    assertThat(Way.DOWN.to(site).resolve("f")).doesNotExist();
  }

  @Test
  void closingTheClientCancelsItsTransfers() throws IOException {
    Trees.write(Way.UP.from(site).resolve("f"), FILE_BYTES);
    Transfer transfer = startSlowly(Way.UP.copy(site, "f", ""));

    client.close();

    assertThat(failureOf(transfer.result().join()).code()).isEqualTo(Code.CANCELLED);
    assertThatThrownBy(() -> run(Way.UP.copy(site, "f", "")))
        .isInstanceOf(IllegalStateException.class);
  }
}
