package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AuditQueueTest {
  private static final String NOW = "2030-01-02T03:04:05.678Z";
  private static final Duration AMPLE = Duration.ofSeconds(30);

  private final HangingDisk disk = new HangingDisk();

  /** It has room for two lines. */
  private final AuditQueue queue =
      new AuditQueue(disk, InstantSource.fixed(Instant.parse(NOW)), 2 * NOW.length());

  private static final class HangingDisk implements AuditQueue.Destination {
    final StringBuilder written = new StringBuilder();
    final CompletableFuture<Void> hung = new CompletableFuture<>();
    final CompletableFuture<Void> mended = new CompletableFuture<>();
    final CompletableFuture<Void> followed = new CompletableFuture<>();
    boolean closed;

    @Override
    public void append(String text) {
      hung.complete(null);
      mended.join();
      written.append(text);
    }

    @Override
    public void follow() {
      followed.complete(null);
    }

    @Override
    public void close() {
      closed = true;
    }
  }

  @AfterEach
  void stop() {
    disk.mended.complete(null);
    queue.close();
  }

  private void hangOnTheFirstOfFiveLines() {
    queue.start();
    queue.accept("a");
    disk.hung.join();
    Stream.of("b", "c", "d", "e").forEach(queue);
  }

  @Test
  void aHungDiskHoldsUpNoCallerAndWhatFoundNoRoomIsCountedInItsPlace() {
    hangOnTheFirstOfFiveLines();

    disk.mended.complete(null);

    assertThat(queue.finish(AMPLE)).isZero();
    assertThat(disk.written.toString().lines())
        .containsExactly(NOW + " a", NOW + " b", NOW + " c", NOW + " audit action=dropped lines=2");
    assertThat(disk.closed).isTrue();
  }

  @Test
  void aDiskThatStaysHungDoesNotKeepTheServerFromStopping() {
    hangOnTheFirstOfFiveLines();

    assertThat(queue.finish(Duration.ofMillis(1))).isEqualTo(5);
  }

  @Test
  void anIdleLogStillLooksForARotation() {
    queue.start();

    assertThat(disk.followed).succeedsWithin(AMPLE);
  }
}
