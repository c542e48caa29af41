package org.enablegrid.transfer.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacedListingTest implements Listing, Listing.Events {
  private static final int WINDOW = 16_384;
  private static final FileInfo FILE =
      FileInfo.of(FilePath.ROOT, FileInfo.Kind.FILE, 0, Instant.EPOCH, 0);

  private long allowed;
  private long sent;

  @ParameterizedTest
  @CsvSource({"240, 1", "8200, 22"})
  void onlyLongEntriesWaitForAcknowledgements(int entryBytes, int roundTrips) {
    long[] backlogBytes = {0};
    PacedListing listing = new PacedListing(() -> backlogBytes[0], this, events -> this);
    listing.request(WINDOW);

    for (int trip = 0; trip < roundTrips; trip++) {
      assertThat(sent).isLessThan(WINDOW);
      for (; allowed > 0; allowed--) {
        backlogBytes[0] += entryBytes;
        listing.entry(0, FILE);
      }
      assertThat(backlogBytes[0]).isLessThan(7 << 20);
      backlogBytes[0] = 0;
      listing.advance();
    }

    assertThat(sent).isEqualTo(WINDOW);
    assertThat(allowed).isZero();
  }

  @Override
  public void request(int entries) {
    allowed += entries;
  }

  @Override
  public void entry(int root, FileInfo info) {
    sent++;
  }

  @Override
  public void close() {}

  @Override
  public void unreadable(int root, FilePath path, TransferException failure) {}

  @Override
  public void listed() {}

  @Override
  public void failed(TransferException failure) {}
}
