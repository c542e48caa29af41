package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.enablegrid.ServerSettings;
import org.enablegrid.transfer.TransferServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code egrid serve}. */
final class ServeCommand implements Command {
  private static final Option ROOT =
      Option.value(
          "--root", "DIR", "Serve the files under DIR. Without it, only advice is served.");
  private static final Option PORT =
      Option.value("--port", "N", "Listen on this port: 7171 by default, 0 for any that is free.");
  private static final Option BIND =
      Option.value("--bind", "ADDR", "Listen on this address alone, not on all.");
  private static final Option CONFIG =
      Option.value("--config", "FILE", "Read this in place of $EGRID_HOME/config.");

  private static final Option CATALOG =
      Option.value(
          "--catalog",
          "JDBC-URL",
          "Show this replica catalogue in the dashboard and metrics, in place of $EGRID_CATALOG or the one in $EGRID_HOME.");
  private static final Option CHECK =
      Option.flag("--check", "Check the configuration and the files that it names, and exit.");

  @Override
  public Syntax syntax() {
    List<Option> options = new ArrayList<>(List.of(ROOT, PORT, BIND, CONFIG, CATALOG, CHECK));
    options.addAll(GuardKeys.OPTIONS);
    return new Syntax(
        List.of(),
        options,
        """
        The first start writes the site's key, and a token that allows everything, to \
        $EGRID_HOME (by default ~/.local/state/egrid). Give the token to 'egrid site add' on \
        each client.
        Options override the configuration file. The log goes to standard error. Ctrl-C or \
        SIGTERM lets transfers drain and stops the server. Those that it cuts short resume when it is back.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException, InterruptedException {
    Environment environment = context.environment();
    Optional<Path> file = arguments.get(CONFIG, environment::path);
    ConfigWatch watch = new ConfigWatch(file.orElse(environment.configFile()), environment);
    Config config = file.isPresent() ? Config.read(file.get(), environment) : context.config();
    Optional<Path> root = root(arguments, config, environment);

    TransferServer.Builder builder = builder(arguments, config, context);
    root.ifPresent(builder::root);
    watch.include(config);

    GuardKeys guards = new GuardKeys(arguments, config);
    builder.guards(guards.guards());
    Duration drainTime = guards.drainTime();
    Optional<Path> auditLog = guards.auditLog(environment);
    List<Path> sensitive = new ArrayList<>(List.of(file.orElse(environment.configFile())));
    auditLog.ifPresent(sensitive::add);
    config.get(WebDavKeys.KEY).map(config::resolve).ifPresent(sensitive::add);
    List<String> warnings = root.map(top -> exposed(sensitive, top, environment)).orElse(List.of());
    Optional<AuditFile> auditFile = auditLog.map(AuditFile::new);
    try (AuditQueue audit = auditFile.map(AuditQueue::new).orElse(null);
        TransferServer server = build(audit == null ? builder : builder.auditLog(audit))) {
      if (arguments.has(CHECK)) {
        check(server, auditFile.orElse(null), warnings, context.console());
        return ExitCode.DONE;
      }
      Logger log = LoggerFactory.getLogger(ServeCommand.class);
      CountDownLatch stop = new CountDownLatch(1);
      context.interruption().allowDraining(drainTime);
      context.interruption().onRequest(stop::countDown);
      if (audit != null) {
        auditFile.orElseThrow().open();
        audit.start();
      }
      server.start();
      warnings.forEach(log::warn);
      ManagedServer.announce(server.address(), environment);
      ServedRoot.note(root, environment);
      announce(server.address(), root, context, log);
      while (!stop.await(ConfigWatch.POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        watch.poll(server.adviceServer());
      }
      log.info("stopping, once transfers have ended or in {}", Format.duration(drainTime));
      if (!server.drain(drainTime)) {
        log.info("cutting short the transfers that are left");
      }
      ManagedServer.withdraw(environment);
      ServedRoot.note(Optional.empty(), environment);
    } catch (FileSystemException e) {
      throw new IOException(
          Failures.describe(e) + "; a server must be able to write $EGRID_HOME and read its root",
          e);
    }
    return ExitCode.DONE;
  }

  private static TransferServer.Builder builder(Arguments arguments, Config config, Context context)
      throws IOException {
    Environment environment = context.environment();
    TransferServer.Builder builder =
        TransferServer.builder().stateDirectory(environment.stateDirectory());
    arguments.get(PORT, Units::port).or(() -> config.get(Setting.PORT)).ifPresent(builder::port);
    arguments
        .get(BIND, ServeCommand::address)
        .or(() -> config.check(Setting.BIND, ServeCommand::address))
        .ifPresent(builder::bind);
    config.get(Setting.DIAL_NETWORKS).ifPresent(builder::dialNetworks);
    config.get(Setting.KEEP_ABANDONED).ifPresent(builder::keepAbandoned);
    config.get(Setting.FILE_MODE).ifPresent(builder::fileMode);
    config.get(Setting.DIRECTORY_MODE).ifPresent(builder::directoryMode);
    config.get(Setting.CONGESTION_CONTROL).ifPresent(builder::congestionControls);
    config.get(Setting.MAX_BUFFER).ifPresent(builder::maxBufferBytes);

    WebDavKeys.apply(config, builder.trust(GridCredentials.of(environment)));
    try {
      CatalogOption.named(CATALOG, arguments, context).ifPresent(builder::catalog);
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
    ServerSettings settings = AdviceKeys.settings(config);
    return builder.advice(
        advice ->
            config
                .get(AdviceKeys.HISTORY_LENGTH)
                .ifPresent(advice.settings(settings)::historyLength));
  }

  private static void check(
      TransferServer server, @Nullable AuditFile audit, List<String> warnings, Console console)
      throws IOException {
    server.check();
    if (audit != null) {
      audit.check();
    }
    warnings.forEach(console::warn);
    console.print("The configuration is valid.");
    if (console.isJson()) {
      console.json().put("valid", true).put("warnings", warnings);
    }
  }

  /** A warning for each of the server's own files that a token could reach. */
  private static List<String> exposed(List<Path> files, Path root, Environment environment) {
    return files.stream()
        .filter(file -> real(file).startsWith(real(root)))
        .filter(file -> !real(file).startsWith(real(environment.stateDirectory())))
        .map(
            file ->
                OsText.show(file)
                    + " lies under the root, within reach of tokens; keep it elsewhere")
        .toList();
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException absent) {
      Path parent = path.toAbsolutePath().getParent();
      return parent == null ? path : real(parent).resolve(path.getFileName()).normalize();
    }
  }

  private static TransferServer build(TransferServer.Builder builder) {
    try {
      return builder.build();
    } catch (IllegalArgumentException unknownTest) {
      throw UsageException.of(unknownTest);
    }
  }

  private static Optional<Path> root(Arguments arguments, Config config, Environment environment) {
    return arguments
        .get(ROOT, text -> directory(environment.path(text)))
        .or(() -> config.check(Setting.ROOT, path -> directory(config.resolve(path))));
  }

  private static Path directory(Path path) {
    if (!Files.isDirectory(path)) {
      throw new IllegalArgumentException(
          OsText.show(path) + " is not a directory; create it, or name another");
    }
    return path;
  }

  private static InetAddress address(String text) {
    try {
      if (text.isEmpty()) {
        throw new UnknownHostException();
      }
      return InetAddress.getByName(text);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(
          OsText.quote(text) + " is not an address or a known name; give one of this host's", e);
    }
  }

  private static void announce(
      InetSocketAddress address, Optional<Path> root, Context context, Logger log) {
    Path token = context.environment().stateDirectory().resolve("token");
    InetAddress host = address.getAddress();
    log.info(
        "serving {} on port {} of {}; the token for 'egrid site add' is in {}",
        root.map(OsText::show).orElse("advice only (no --root)"),
        address.getPort(),
        host.isAnyLocalAddress() ? "every address" : host.getHostAddress(),
        OsText.show(token));
    Console console = context.console();
    if (console.isJson()) {
      JsonOutput json = console.json();
      json.put("address", host.getHostAddress()).put("port", address.getPort());
      root.ifPresent(path -> json.put("root", OsText.of(path)));
      json.put("token_file", OsText.of(token)).finish();
      console.flush();
    }
  }
}
