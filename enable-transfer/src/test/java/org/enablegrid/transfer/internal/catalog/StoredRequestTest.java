package org.enablegrid.transfer.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import org.enablegrid.transfer.internal.rules.Stamp;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.junit.jupiter.api.Test;

class StoredRequestTest {
  /** What version 1 stores. Every later release must read it. */
  private static final String STORED =
      """
      version 1
      operation replicate
      source a run+42%2F%FF%0A contents
      destination b in directory
      destination c  contents
      recursive true
      encrypted false
      via-client false
      by-checksum true
      remove-source false
      if-exists skip
      deletion none
      streams 3
      buffer-bytes 0
      bytes-per-second 1000
      file-mode 416
      directory-mode 488
      deadline PT1H
      retry-for PT2S
      min-age PT1M
      follow-links true
      include *.root
      exclude tmp%2F
      only-paths true
      path x%25
      only-pairs true
      pair p q
      checksum x%25 0cc175b9c0f1b6a831c399e269772661
      """;

  @Test
  void everyOptionSurvives() throws TransferException {
    TransferRequest request = StoredRequest.read(STORED);

    assertThat(request.sources().get(0).sitePath()).hasToString("run 42/\\xff\\n");
    assertThat(request.fileMode()).hasValue(0640);
    assertThat(request.selection().paths()).contains(List.of(FilePath.of("x%")));
    assertThat(StoredRequest.write(request)).isEqualTo(STORED);
  }

  @Test
  void aNewerVersionIsRefusedByName() {
    assertThatThrownBy(() -> StoredRequest.read("version 2\nanything"))
        .hasMessageContainingAll("version 2", "only version 1");
  }

  @Test
  void storedMarksNeverChange() {
    FilePath path = FilePath.of("run42/raw/0001.dat");

    assertThat(
            List.of(
                Marks.bucketOf(path), Marks.of(path, new Stamp(100, Instant.ofEpochSecond(5, 6)))))
        .containsExactly(3788, 2_373_776_105L);
  }
}
