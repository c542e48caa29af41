package org.enablegrid.transfer.internal.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.enablegrid.transfer.internal.trace.Field;
import org.junit.jupiter.api.Test;

class SocketStateTest {
  @Test
  void readsEachFormOfAddressAndTakesMissingFiguresAsZero() {
    List<SocketState> sockets =
        SocketState.parse(
            """
            State Recv-Q Send-Q Local Address:Port Peer Address:Port Process
            ESTAB 0 90 [::ffff:10.0.0.1]:7171 [::ffff:10.0.0.2]:400 users:(("a <b>",pid=7,fd=3))
            \t bbr rtt:80.5/1.2 mss:1000 rcvmss:536 cwnd:20 bytes_acked:5000000001 \
            bbr:(bw:9bps,mrtt:3) busy:900ms rwnd_limited:300ms(33.3%) rcv_rtt:7 minrtt:0.02
            FIN-WAIT-2 0 0 10.0.0.1:1 10.0.0.2:2
            \t
            CLOSE-WAIT 1 0 [fe80::1]%eth0:22 [fe80::2]:5
            \t cubic mss:1428 bytes_received:9
            """);

    assertThat(sockets)
        .extracting(SocketState::ends)
        .containsExactly(
            new SocketState.Ends("10.0.0.1", 7171, "10.0.0.2", 400),
            new SocketState.Ends("fe80::1%eth0", 22, "fe80::2", 5));
    assertThat(sockets.get(0).program()).isEqualTo("a <b>");
    assertThat(sockets.get(0).tcp())
        .containsEntry(Field.RTT_US, 80_500L)
        .containsEntry(Field.MIN_RTT_US, 20L)
        .containsEntry(Field.CWND_BYTES, 20_000L)
        .containsEntry(Field.DELIVERED_BYTES, 5_000_000_001L)
        .containsEntry(Field.WINDOW_LIMITED_US, 300_000L)
        .containsEntry(Field.RETRANSMITTED_BYTES, 0L);
  }
}
