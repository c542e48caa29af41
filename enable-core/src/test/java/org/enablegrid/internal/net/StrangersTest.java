package org.enablegrid.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.model.Subnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No packet is sent: the channels are embedded, and only bear these addresses. */
class StrangersTest {
  private static final Subnet ONE = Subnet.parse("192.0.2.1");
  private static final Subnet OTHER = Subnet.parse("192.0.2.2");

  private final AtomicLong nowMillis = new AtomicLong();
  private final CallerRates rates = new CallerRates(nowMillis::get);
  private final Strangers strangers = new Strangers(64 << 10, rates);

  private EmbeddedChannel from(String address) {
    EmbeddedChannel channel =
        new EmbeddedChannel() {
          @Override
          protected SocketAddress remoteAddress0() {
            return new InetSocketAddress(Addresses.parse(address), 1);
          }
        };
    strangers.add(channel);
    return channel;
  }

  private static long admitted(BooleanSupplier attempt) {
    return IntStream.range(0, 30_000).filter(each -> attempt.getAsBoolean()).count();
  }

  @Test
  void aFloodDisplacesItsOwnOldestEvenFromManyAddressesOfOneIpv6Network() {
    Channel good = from("192.0.2.1");
    List<EmbeddedChannel> flood =
        IntStream.range(1, 6).mapToObj(n -> from("2001:db8::" + n)).toList();

    assertThat(good.isOpen()).isTrue();
    assertThat(flood).extracting(Channel::isOpen).containsExactly(false, false, true, true, true);
  }

  @Test
  void whatAConnectionHasSentCountsUntilItIsTrustedOrGone() {
    EmbeddedChannel trusted = from("192.0.2.1");
    Strangers.trust(trusted);
    from("192.0.2.2").close();
    EmbeddedChannel modest = from("192.0.2.3");
    EmbeddedChannel greedy = from("192.0.2.4");

    trusted.writeInbound(Unpooled.wrappedBuffer(new byte[1 << 20]));
    greedy.writeInbound(Unpooled.wrappedBuffer(new byte[16 << 10]));
    assertThat(greedy.isOpen()).isTrue();
    greedy.writeInbound(Unpooled.wrappedBuffer(new byte[1]));

    assertThat(Stream.of(trusted, modest, greedy).map(Channel::isOpen))
        .containsExactly(true, true, false);
  }

  @Test
  void handshakesAreCountedForEachAddressAndAValidTokenClearsTheCount() {
    assertThat(admitted(() -> rates.admitHandshake(ONE))).isEqualTo(4096);
    assertThat(rates.admitHandshake(OTHER)).isTrue();
    nowMillis.addAndGet(1000);
    assertThat(admitted(() -> rates.admitHandshake(ONE))).isEqualTo(100);
    Strangers.trust(from("192.0.2.1"));
    assertThat(admitted(() -> rates.admitHandshake(ONE))).isEqualTo(4096);
  }

  @Test
  void requestsThatAreRefusedHaveALowerRate() {
    assertThat(admitted(() -> rates.admitRequest(ONE))).isEqualTo(20_000);
    IntStream.range(0, 1000).forEach(each -> rates.countRefusal(OTHER));
    assertThat(rates.admitRequest(OTHER)).isFalse();
    nowMillis.addAndGet(10);
    assertThat(rates.admitRequest(OTHER)).isTrue();
  }

  @Test
  void connectionsLeaveDescriptorsForFiles(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("limits");
    PortLimits limits = PortLimits.ofThisHeap();
    assertThat(limits.connectionsThatFit(file)).isEqualTo(8192);
    Files.writeString(
        file, "Max processes   7   7\nMax open files            1024   4096   files\n");
    assertThat(limits.connectionsThatFit(file)).isEqualTo(768);
  }
}
