package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.enablegrid.ServerSettings;
import org.enablegrid.transfer.TransferServer;

/**
 * {@code egrid ssh-serve}: the far end of an {@code ssh://} location. docs/ssh.md has the dialogue.
 */
final class SshServeCommand implements Command {
  private static final String GREETING = "egrid-ssh 1";

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of(),
        List.of(),
        """
        egrid runs this through ssh for an ssh:// location. It serves what this user may reach, \
        with a key and a token that are made for the occasion, until its input ends.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    Console console = context.console();
    Environment environment = context.environment();
    String[] connection = environment.get("SSH_CONNECTION").orElse("").split(" ", -1);
    BufferedReader client = new BufferedReader(new InputStreamReader(console.input(), US_ASCII));
    if (connection.length != 4 || console.isJson()) {
      throw new UsageException(
          "ssh-serve is for egrid to run; copy with 'egrid cp ssh://HOST/path .'");
    }
    if (!GREETING.equals(client.readLine())) {
      throw new IOException("the client is of another release; install the same at both ends");
    }
    InetAddress address = InetAddress.getByName(connection[2]);
    Path temporary = environment.path(environment.get("TMPDIR").orElse("/tmp"));
    Path state = Files.createTempDirectory(temporary, "egrid-ssh");
    Thread sweeper = new Thread(() -> sweep(state));
    Runtime.getRuntime().addShutdownHook(sweeper);
    try (TransferServer server = start(state, address, context.config())) {
      String token = Files.readString(state.resolve("token")).strip();
      console.print(
          String.join(
              " ",
              GREETING,
              address.getHostAddress(),
              Integer.toString(server.address().getPort()),
              token));
      console.flush();
      for (String line = client.readLine(); line != null; line = client.readLine()) {
        Path real = resolve(OsText.decode(HexFormat.of().parseHex(line)), environment);
        console.print(HexFormat.of().formatHex(OsText.encode(OsText.of(real))));
        console.flush();
      }
    }
    return ExitCode.DONE;
  }

  private static TransferServer start(Path state, InetAddress address, Config config)
      throws IOException {
    List<Integer> ports = new ArrayList<>(config.get(Setting.SSH_PORTS).orElse(List.of(0)));
    Collections.shuffle(ports);
    for (int port : ports) {
      TransferServer.Builder builder =
          TransferServer.builder()
              .stateDirectory(state)
              .root(Path.of("/"))
              .keepAbandoned(ChronoUnit.FOREVER.getDuration())
              .bind(address)
              .port(port)
              .advice(advice -> advice.settings(ServerSettings.builder().passive(true).build()));
      config.get(Setting.CONGESTION_CONTROL).ifPresent(builder::congestionControls);
      config.get(Setting.MAX_BUFFER).ifPresent(builder::maxBufferBytes);
      if (isFree(address, port)) {
        TransferServer server = builder.build();
        server.start();
        return server;
      }
    }
    throw new IOException("no port of " + address.getHostAddress() + " is free; widen ssh-ports");
  }

  private static boolean isFree(InetAddress address, int port) {
    try (ServerSocket trial = new ServerSocket(port, 1, address)) {
      return trial.isBound();
    } catch (IOException taken) {
      return false;
    }
  }

  /** The server follows no link, so the client first asks where a location's own links lead. */
  private static Path resolve(String names, Environment environment) {
    boolean inHome = names.equals("~") || names.startsWith("~/");
    return followLinks(
        inHome
            ? environment.userHome().resolve(OsText.toPath("./" + names.substring(1))).normalize()
            : OsText.toPath("/" + names));
  }

  private static Path followLinks(Path path) {
    Path parent = path.getParent();
    try {
      if (parent == null || Files.isDirectory(path)) {
        return path.toRealPath();
      }
    } catch (IOException forTheServerToReport) {
      return path;
    }
    return followLinks(parent).resolve(path.getFileName());
  }

  /** Runs as the JVM ends, on a signal too. */
  private static void sweep(Path state) {
    try {
      Trees.delete(state);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
