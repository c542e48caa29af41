package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.enablegrid.Enable;
import org.enablegrid.RemoteEnableServer;
import org.enablegrid.transfer.model.Site;
import org.slf4j.LoggerFactory;

/** Finds the server that {@code monitor} and {@code paths} talk to: a site's, or this home's. */
final class ManagedServer {
  static final Option SITE =
      Option.value("--site", "SITE", "Ask that site's server, not the one that runs here.");

  private ManagedServer() {}

  /** Leaves word of where this home's server listens. Without it, only --site finds the server. */
  static void announce(InetSocketAddress address, Environment environment) {
    InetAddress host =
        address.getAddress().isAnyLocalAddress()
            ? InetAddress.getLoopbackAddress()
            : address.getAddress();
    try {
      Files.writeString(
          addressFile(environment), "[" + host.getHostAddress() + "]:" + address.getPort() + "\n");
    } catch (IOException e) {
      LoggerFactory.getLogger(ManagedServer.class).debug("cannot note the server's address", e);
    }
  }

  static void withdraw(Environment environment) {
    try {
      Files.deleteIfExists(addressFile(environment));
    } catch (IOException e) {
      LoggerFactory.getLogger(ManagedServer.class).debug("cannot remove the server's address", e);
    }
  }

  static boolean runsHere(Context context) {
    return Files.exists(addressFile(context.environment()));
  }

  static RemoteEnableServer find(Enable enable, Arguments arguments, Context context)
      throws IOException {
    Optional<String> name = arguments.get(SITE, text -> text.replaceFirst(":$", ""));
    try {
      if (name.isPresent()) {
        Site site =
            context
                .sites()
                .find(name.get())
                .orElseThrow(
                    () ->
                        new UsageException(
                            "there is no site "
                                + OsText.quote(name.get())
                                + "; see 'egrid site list'"));
        return enable.server(site.hosts().get(0), site.token().get());
      }
      if (!runsHere(context)) {
        throw new IOException(
            "no server is running with this home; start 'egrid serve', or name one with --site");
      }
      Environment environment = context.environment();
      return enable.server(
          text(addressFile(environment)), text(environment.stateDirectory().resolve("token")));
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
  }

  private static String text(Path file) throws IOException {
    return String.join("", TextFile.lines(file));
  }

  private static Path addressFile(Environment environment) {
    return environment.stateDirectory().resolve("address");
  }
}
