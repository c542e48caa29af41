package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.enablegrid.transfer.model.Progress;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  private record Totals(
      boolean listed,
      long filesFound,
      long filesCopied,
      long filesSkipped,
      long filesFailed,
      long bytesFound,
      long bytesDone,
      long bytesMoved,
      long bytesResumed,
      Duration elapsed)
      implements Progress {
    @Override
    public long filesDeleted() {
      return 0;
    }

    @Override
    public long filesDiffering() {
      return 0;
    }
  }

  private static Progress at(int second, long resumed, long moved) {
    return new Totals(
        true,
        1,
        0,
        0,
        0,
        8_000_000_000L,
        resumed + moved,
        moved,
        resumed,
        Duration.ofSeconds(second));
  }

  @Test
  void resumedBytesFillTheBarButNotTheRate() {
    ProgressBar bar = new ProgressBar();

    assertThat(bar.render(at(5, 4_000_000_000L, 0))).startsWith(" 50%").endsWith("-:-- left");
    assertThat(bar.render(at(6, 4_000_000_000L, 50_000_000)))
        .isEqualTo(" 50% [########--------] 4.05 GB of 8.00 GB 50.0 MB/s  1:19 left");
  }

  @Test
  void aStallDrainsTheRate() {
    ProgressBar bar = new ProgressBar();
    bar.render(at(1, 0, 50_000_000));

    assertThat(bar.render(at(60, 0, 50_000_000))).endsWith("0.00 B/s  -:-- left");
  }

  @Test
  void noShareIsShownWhileTheTotalGrows() {
    Progress listing = new Totals(false, 9, 1, 0, 0, 2000, 1000, 1000, 0, Duration.ofSeconds(1));

    assertThat(new ProgressBar().render(listing)).doesNotContain("%").contains("listing: 9 files");
  }
}
