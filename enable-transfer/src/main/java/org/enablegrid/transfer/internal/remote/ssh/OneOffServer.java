package org.enablegrid.transfer.internal.remote.ssh;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;

/**
 * An Enable server that {@code egrid ssh-serve} runs for us alone. docs/ssh.md has the dialogue.
 */
final class OneOffServer implements Link {
  private static final String GREETING = "egrid-ssh 1";
  private static final int MAX_LOGIN_LINES = 10_000;

  /** A firewall that drops packets costs this long. */
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);

  /** ssh works, but this way does not. The message is a clause that says why. */
  static final class UnavailableException extends IOException {
    UnavailableException(String reason) {
      super(reason);
    }
  }

  private final SshProcess process;
  private final Endpoint endpoint;

  private OneOffServer(SshProcess process, Endpoint endpoint) {
    this.process = process;
    this.endpoint = endpoint;
  }

  /** Blocks. */
  static OneOffServer start(Ssh ssh, Remote remote, Function<Site, Endpoint> sites)
      throws IOException {
    SshProcess process = ssh.startEgrid();
    try {
      String realHost = ssh.realHost();
      String[] offer = awaitOffer(process);
      HostPort host = new HostPort(choose(realHost, offer[0]), Integer.parseInt(offer[1]));
      String name =
          remote
              .host(Ssh.DEFAULT_PORT)
              .host()
              .replaceAll("[^\\w.-]", "-")
              .replaceFirst("^[_.-]", "ssh");
      Site site = Site.of(name, host.toString(), offer[2]);
      return new OneOffServer(process, connect(remote, host, () -> sites.apply(site)));
    } catch (IllegalArgumentException e) {
      process.finish();
      throw new UnavailableException("egrid there gave no usable address");
    } catch (IOException e) {
      process.finish();
      throw e;
    }
  }

  /** Returns address, port and token. Login scripts may print other lines first. */
  private static String[] awaitOffer(SshProcess process) throws IOException {
    // Speaking first also ends an SFTP server that the site forces in place of any command.
    send(process, GREETING);
    for (int lines = 0; lines < MAX_LOGIN_LINES; lines++) {
      String line = process.readLine();
      if (line == null) {
        throw process.failedItself()
            ? process.failure()
            : new UnavailableException("egrid does not start there (" + process.complaints() + ")");
      }
      String[] offer = line.substring(line.indexOf(GREETING + " ") + 1).split(" ", -1);
      if (line.contains(GREETING + " ") && offer.length == 5) {
        return Arrays.copyOfRange(offer, 2, 5);
      }
    }
    throw new UnavailableException("egrid does not answer there");
  }

  private static void send(SshProcess process, String line) {
    try {
      process.output().write((line + "\n").getBytes(US_ASCII));
      process.output().flush();
    } catch (IOException toldByTheNextRead) {
      process.kill();
    }
  }

  /**
   * Of the hosts behind one name, the one that ssh reached. Behind NAT, only the name leads there.
   */
  private static String choose(String realHost, String serversOwn) throws UnavailableException {
    try {
      List<InetAddress> addresses = List.of(InetAddress.getAllByName(realHost));
      return addresses.stream().anyMatch(each -> each.getHostAddress().equals(serversOwn))
          ? serversOwn
          : realHost;
    } catch (UnknownHostException e) {
      throw new UnavailableException("only ssh knows the way to " + realHost);
    }
  }

  /** Opens a session, and waits until it has answered. */
  private static Endpoint connect(Remote remote, HostPort host, Supplier<Endpoint> open)
      throws IOException {
    Endpoint endpoint = Waiting.on(CompletableFuture.supplyAsync(open, remote.loop()));
    CompletableFuture<?> answered =
        CompletableFuture.supplyAsync(() -> endpoint.stat(FilePath.ROOT), remote.loop())
            .thenCompose(answer -> answer);
    // A session has more patience with a silent port than a fallback can afford.
    remote
        .network()
        .connect(host, CONNECT_TIMEOUT, new ChannelInboundHandlerAdapter())
        .whenComplete(
            (connected, failure) -> {
              if (failure == null) {
                connected.channel().close();
              } else {
                answered.completeExceptionally(failure);
              }
            });
    try {
      Waiting.on(answered);
      return endpoint;
    } catch (TransferException e) {
      remote.loop().execute(endpoint::close);
      throw new UnavailableException("egrid there cannot be reached at " + host);
    }
  }

  @Override
  public Endpoint endpoint() {
    return endpoint;
  }

  /** One at a time. */
  @Override
  public CompletableFuture<FilePath> resolve(FilePath path) {
    return SshProcess.inBackground(
        () -> {
          send(process, HexFormat.of().formatHex(path.toBytes()));
          String answer = process.readLine();
          if (answer == null) {
            throw process.failure();
          }
          return FilePath.of(HexFormat.of().parseHex(answer));
        });
  }

  @Override
  public boolean hasEnded() {
    return process.hasEnded();
  }

  @Override
  public CompletableFuture<Void> close() {
    return endpoint.close().exceptionally(lost -> null).thenCompose(closed -> process.finish());
  }
}
