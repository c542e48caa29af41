package org.enablegrid.transfer.internal.remote.gridftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE;
import static jdk.net.ExtendedSocketOptions.TCP_KEEPINTERVAL;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketOption;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Network;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.remote.foreign.GridTls;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Opens sessions with the server that a URL names. Thread-safe. */
final class Login {
  private static final int FTP_PORT = 21;
  private static final int GSIFTP_PORT = 2811;
  private static final int CONNECT_MILLIS = 15_000;
  private static final int KEEP_ALIVE_SECONDS = 30;

  /** NOOP with an "é" in it, which Globus obeys on a clear channel. */
  private static final Command NOT_ASCII = new Command("NO\u00c3\u00a9OP");

  private final Remote remote;
  private final Executor threads;
  private final HostPort host;
  private final @Nullable Gsi gsi;

  Login(Remote remote, Executor threads) {
    boolean secure = remote.server().getScheme().equals("gsiftp");
    this.remote = remote;
    this.threads = threads;
    this.host = remote.host(secure ? GSIFTP_PORT : FTP_PORT);
    this.gsi = secure ? new Gsi(remote.credentials(), host) : null;
  }

  /** Whether files may travel only encrypted. */
  boolean encrypts() {
    return gsi != null && (remote.request() == null || remote.request().encrypted());
  }

  /**
   * @param opened hears of the connection before it can block, so that another thread can close it
   */
  Session open(Consumer<Closeable> opened) throws IOException {
    GridTls.Identity user = gsi == null ? null : gsi.user();
    AddressRace race = new AddressRace(threads, CONNECT_MILLIS);
    opened.accept(race);
    AddressRace.Winner winner = connect(race);
    try {
      return logIn(winner.socket(), user, winner.connectNanos());
    } catch (IOException | RuntimeException e) {
      race.close();
      throw e;
    }
  }

  private AddressRace.Winner connect(AddressRace race) throws TransferException {
    List<InetSocketAddress> addresses = Network.inDialOrder(remote.resolve(host), host.port());
    try {
      return race.run(addresses);
    } catch (IOException e) {
      throw Remote.unreachable(host, Failures.describe(e), e);
    }
  }

  private Session logIn(Socket socket, GridTls.@Nullable Identity user, long rttNanos)
      throws IOException {
    socket.setTcpNoDelay(true);
    keepAlive(socket);
    ControlChannel control = new ControlChannel(socket);
    Reply greeting = control.readFinal();
    if (greeting.isRefusal()) {
      throw Faults.refused("take a connection", greeting);
    }
    DataTls tls = gsi == null ? null : gsi.authenticate(control, requireNonNull(user), encrypts());
    List<Command> commands = new ArrayList<>(account());
    commands.add(new Command("FEAT"));
    commands.add(new Command("TYPE I"));
    if (gsi == null) {
      commands.add(NOT_ASCII);
    }
    if (tls != null) {
      Stream.of("DCAU A", "PBSZ 1048576", "PROT P").map(Command::new).forEach(commands::add);
    }
    control.send(commands);
    checkAccount(control);
    Features features = Features.of(control.readFinal());
    Reply binary = control.readFinal();
    if (binary.isRefusal()) {
      throw Faults.refused("send files as they are", binary);
    }
    if (gsi == null && !control.readFinal().isRefusal()) {
      control.sendOnlyAscii();
    }
    boolean encrypted = tls != null;
    for (int i = 0; tls != null && i < 3; i++) {
      encrypted &= control.readFinal().code() == 200;
    }
    if (gsi != null && !encrypted && features.has("DCAU")) {
      control.ask(List.of(new Command("PROT C"), new Command("DCAU N")));
    }
    DataSockets sockets =
        new DataSockets(remote, control, features, encrypted ? tls : null, threads);
    return new Session(control, features, sockets, rttNanos, encrypts() && !encrypted);
  }

  /**
   * A checksum or a copy between servers may be silent for any time, so only TCP can tell that the
   * path has died. By default it would first ask after two hours.
   */
  static void keepAlive(Socket socket) throws IOException {
    socket.setKeepAlive(true);
    for (SocketOption<Integer> pause : List.of(TCP_KEEPIDLE, TCP_KEEPINTERVAL)) {
      if (socket.supportedOptions().contains(pause)) {
        socket.setOption(pause, KEEP_ALIVE_SECONDS);
      }
    }
  }

  private void checkAccount(ControlChannel control) throws IOException {
    Reply name = control.readFinal();
    Reply verdict = name.isRefusal() ? name : control.readFinal();
    if (name.code() != 230 && verdict.code() / 100 != 2) {
      throw new TransferException(
          TransferException.Code.UNAUTHENTICATED,
          host
              + " refused the login ("
              + verdict
              + "); "
              + (gsi == null
                  ? "check the user and password in the URL"
                  : "ask the site to map your certificate"));
    }
  }

  private List<Command> account() {
    String authority = remote.server().getRawAuthority();
    String[] given = authority.substring(0, Math.max(0, authority.lastIndexOf('@'))).split(":", 2);
    String anyone = gsi == null ? "anonymous" : ":globus-mapping:";
    return List.of(
        new Command("USER " + (given[0].isEmpty() ? anyone : unescape(given[0]))),
        new Command("PASS " + (given.length == 2 ? unescape(given[1]) : "egrid@")));
  }

  private static String unescape(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), ISO_8859_1);
  }
}
