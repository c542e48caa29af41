package org.enablegrid.transfer.internal.activity;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.net.InetAddress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.meter.MeteredListener;
import org.enablegrid.transfer.internal.meter.TransferMeters;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ActivityTest {
  private static final long SECOND = 1_000_000_000;

  private final Activities all = new Activities(TransferMeters.NONE);

  private Activity open(String label) {
    return all.open(
        Activity.Protocol.BLOCK,
        new Grant("7", label, List.of(), null, false),
        InetAddress.getLoopbackAddress());
  }

  private static FileInfo file(String path) {
    return FileInfo.of(FilePath.of(path), FileInfo.Kind.FILE, 10, Instant.EPOCH, 0644);
  }

  @Test
  void usersTextStaysInsideItsValue() {
    Activity activity = open("a\" outcome=ok\n");
    activity.moved(activity.opened(file("x\\\"\ny/1")), TransferMeters.Flow.SEND, 10);
    activity.opened(file("x\\\"\ny/2"));
    activity.end(Optional.of(new TransferException(TransferException.Code.NO_SPACE, "\"full\"")));

    assertThat(all.ended().get(0).toLogLine().replaceFirst("seconds=[0-9.]+", "seconds=S"))
        .isEqualTo(
            """
            transfer protocol=block peer=127.0.0.1 token="a\\" outcome=ok\\n" token_id="7" \
            path="x\\\\\\"\\ny" files=0 failed=0 sent=10 received=0 seconds=S outcome=no_space \
            error="\\"full\\""\
            """);
  }

  @Test
  void whatOpensNoFileIsNoTransferEvenIfItDoesSoAfterItsEnd() {
    Activity activity = open("a");

    assertThat(activity.end(Optional.empty())).isFalse();
    activity.opened(file("late"));

    assertThat(all.running()).isEmpty();
    assertThat(all.ended()).isEmpty();
  }

  @Test
  void onlyTheLatestTransfersAreKept() {
    for (int i = 0; i < 250; i++) {
      Activity activity = open("a");
      activity.opened(file("f" + i));
      activity.end(Optional.empty());
    }

    assertThat(all.ended()).hasSize(200).first().extracting(Snapshot::path).hasToString("f249");
  }

  @Test
  void ratesAreOfWholeSecondsAndAgeOut() {
    RecentBytes recent = new RecentBytes(3, -SECOND);
    recent.add(1, -SECOND);
    recent.add(2, SECOND);
    recent.add(3, SECOND + 1);
    recent.add(9, 2 * SECOND);

    assertThat(recent.bitsPerSecond(2 * SECOND)).containsExactly(8, 0, 40);
    assertThat(recent.bitsPerSecond(4 * SECOND)).containsExactly(40, 72, 0);
    assertThat(recent.bitsPerSecond(4000 * SECOND)).containsOnly(0);
  }

  /** A default method that a wrapper forgot would be dropped without a word. */
  @ParameterizedTest
  @ValueSource(classes = {CountedSink.class, MeteredListener.class})
  void wrappersPassEveryCallOn(Class<?> wrapper) {
    assertThat(wrapper.getMethods()).noneMatch(Method::isDefault);
  }
}
