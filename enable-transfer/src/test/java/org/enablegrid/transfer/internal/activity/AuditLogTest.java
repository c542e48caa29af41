package org.enablegrid.transfer.internal.activity;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.enablegrid.transfer.model.TransferException;
import org.junit.jupiter.api.Test;

class AuditLogTest {
  @Test
  void aFloodOfStrangersIsCountedAndNotListed() {
    List<String> lines = new ArrayList<>();
    AtomicLong nowNanos = new AtomicLong();
    AuditLog log = new AuditLog(lines::add, nowNanos::get);
    Runnable refuse =
        () ->
            log.turnedAway(
                "tcp",
                InetAddress.getLoopbackAddress(),
                null,
                new TransferException(TransferException.Code.UNAUTHENTICATED, "no"));

    for (int i = 0; i < 1000; i++) {
      refuse.run();
    }
    nowNanos.set(1_000_000_000);
    refuse.run();

    assertThat(lines).hasSize(21).last().asString().contains(" omitted=980 ");
  }
}
