package org.enablegrid.transfer.internal.remote.gridftp;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.junit.jupiter.api.Test;

class UploadTimerTest {
  private static final int SIZE_BYTES = 100;
  private static final String STALLED = "the server stopped taking data";
  private static final String UNCONFIRMED = "the server did not confirm the upload";

  private final Outbox outbox = new Outbox(SIZE_BYTES, (bytes, kept) -> {});
  private final RangeSet held = new RangeSet();
  private UploadTimer timer = new UploadTimer(outbox, held, true, 0);
  private boolean written;

  private void sourceGivesAll() {
    outbox.add(
        new Block(
            new Range(0, SIZE_BYTES),
            0,
            Unpooled.wrappedBuffer(new byte[SIZE_BYTES]),
            new MemoryBudget(() -> 1)));
  }

  private void connectionTakes(int bytes) throws IOException {
    outbox.next(ByteBuffer.allocate(bytes));
  }

  private void writeAll() throws IOException {
    sourceGivesAll();
    connectionTakes(SIZE_BYTES);
    written = true;
  }

  private void silentAt(long seconds) throws IOException {
    timer.check(written, null, TimeUnit.SECONDS.toNanos(seconds));
  }

  private void markedAt(long seconds, int bytes) throws IOException {
    Reply marker = new Reply(RangeSet.MARKER, List.of("Range Marker 0-" + bytes));
    held.addMarker(marker);
    timer.check(written, marker, TimeUnit.SECONDS.toNanos(seconds));
  }

  private void assertGivesUpAfter(long seconds, String why) {
    assertThatCode(() -> silentAt(seconds)).doesNotThrowAnyException();
    assertThatThrownBy(() -> silentAt(seconds + 1))
        .isInstanceOf(SocketTimeoutException.class)
        .hasMessage(why);
  }

  @Test
  void aLastWriteThatBlocksOnASilentServerIsGivenUp() throws IOException {
    sourceGivesAll();
    connectionTakes(SIZE_BYTES);
    silentAt(10);

    assertGivesUpAfter(130, STALLED);
  }

  @Test
  void aSlowSourceAndASlowServerAreWaitedFor() throws IOException {
    silentAt(0);
    silentAt(1000);
    sourceGivesAll();
    silentAt(2000);
    connectionTakes(10);
    silentAt(2200);

    assertGivesUpAfter(2320, STALLED);
  }

  @Test
  void bytesLeftInTheKernelAreWaitedForWhileMarkersGain() throws IOException {
    writeAll();
    silentAt(0);
    markedAt(100, 50);
    markedAt(200, 50);

    assertGivesUpAfter(220, STALLED);
  }

  @Test
  void aServerThatHoldsAllHasTenMinutesFromItsLastWord() throws IOException {
    writeAll();
    markedAt(0, SIZE_BYTES);
    markedAt(500, SIZE_BYTES);

    assertGivesUpAfter(1100, UNCONFIRMED);
  }

  @Test
  void soHasOneThatSendsNoMarkers() throws IOException {
    timer = new UploadTimer(outbox, held, false, 0);
    writeAll();
    silentAt(0);

    assertGivesUpAfter(600, UNCONFIRMED);
  }
}
