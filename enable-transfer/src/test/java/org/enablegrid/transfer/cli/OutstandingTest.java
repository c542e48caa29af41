package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.junit.jupiter.api.Test;

/** The receipt of a replication of listed files. */
class OutstandingTest {
  private static final Location SOURCE = Location.parse("a:run");
  private static final FilePath X = FilePath.of("x");
  private static final FilePath Y = FilePath.of("y");

  private final Outstanding outstanding =
      new Outstanding(
          TransferRequest.replicate(SOURCE, List.of(Location.parse("b:"), Location.parse("c:")))
              .withSelection(Selection.ALL.withPaths(List.of(Y, X))));

  @Test
  void aFileIsLeftUntilEverySiteHasIt() {
    outstanding.account(result("b:", X, Optional.empty()));
    outstanding.account(result("b:", Y, Optional.empty()));
    outstanding.account(result("c:", X, Optional.empty()));

    assertThat(outstanding.left()).containsExactly(Y);
  }

  @Test
  void aSiteThatFailsStandsForTheListedFilesThatItLacks() {
    TransferException down = new TransferException(TransferException.Code.UNREACHABLE, "down");
    outstanding.account(result("b:", Y, Optional.empty()));
    outstanding.account(result("c:", X, Optional.empty()));

    assertThat(outstanding.account(result("c:", FilePath.ROOT, Optional.of(down))))
        .containsExactly(Y);
  }

  private static FileResult result(
      String site, FilePath path, Optional<TransferException> failure) {
    return new Report.FileEnded(
        path,
        SOURCE,
        Location.parse(site),
        failure.isPresent() ? FileResult.Outcome.FAILED : FileResult.Outcome.COPIED,
        0,
        failure,
        Optional.empty(),
        false);
  }
}
