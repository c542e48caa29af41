package org.enablegrid.transfer.internal.remote.gridftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class AddressRaceTest {
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(0, 8, 1, TimeUnit.MINUTES, new SynchronousQueue<>());

  /** No attempt times out, so only a race can pass a silent address. */
  private final AddressRace race = new AddressRace(threads, 0);

  private final List<AutoCloseable> opened = new ArrayList<>();

  @AfterEach
  void closeAll() throws Exception {
    race.close();
    threads.shutdownNow();
    for (AutoCloseable resource : opened) {
      resource.close();
    }
  }

  private InetSocketAddress listening() throws IOException {
    ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    opened.add(server);
    return (InetSocketAddress) server.getLocalSocketAddress();
  }

  /** Once its backlog is full, Linux drops further SYNs. */
  private InetSocketAddress silent() throws IOException {
    InetSocketAddress address = listening();
    opened.add(new Socket(address.getAddress(), address.getPort()));
    opened.add(new Socket(address.getAddress(), address.getPort()));
    return address;
  }

  /** A port that is bound, so that it stays ours, but does not listen. */
  private InetSocketAddress refusing() throws IOException {
    Socket socket = new Socket();
    opened.add(socket);
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return (InetSocketAddress) socket.getLocalSocketAddress();
  }

  @Test
  void anAddressThatIsSilentOrRefusesLosesAndIsLetGo() throws IOException {
    InetSocketAddress working = listening();

    Socket socket = race.run(List.of(silent(), refusing(), working)).socket();

    assertThat(socket.getRemoteSocketAddress()).isEqualTo(working);
    assertThat(socket.isClosed()).isFalse();
    await().until(() -> threads.getActiveCount() == 0);
  }

  @Test
  void itFailsOnceEveryAddressHas() throws IOException {
    List<InetSocketAddress> addresses = List.of(refusing(), refusing());

    assertThatThrownBy(() -> race.run(addresses)).isInstanceOf(ConnectException.class);
  }

  @Test
  void anotherThreadCanEndIt() throws IOException {
    List<InetSocketAddress> addresses = List.of(silent());
    Future<AddressRace.Winner> running = threads.submit(() -> race.run(addresses));
    await().until(() -> threads.getActiveCount() == 2);

    race.close();

    assertThatThrownBy(running::get).hasCauseInstanceOf(SocketException.class);
  }
}
