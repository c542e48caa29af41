package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.enablegrid.transfer.internal.remote.foreign.GridTls;

/** Joins {@code egrid} to its process: arguments, streams, logging, signals and exit code. */
public final class Main {
  private Main() {}

  /** Runs one command and ends the JVM. */
  public static void main(String[] args) {
    TlsWarmUp.startFor(args);
    List<String> words = ThisProcess.arguments(args);
    Environment environment = ThisProcess.environment();
    // The JVM's own streams would turn every name outside the locale into question marks.
    System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
    Commands command = Commands.find(words);
    boolean daemon = command == Commands.RECONCILE && ReconcileCommand.isDaemon(words);
    configureLogging(command == Commands.SERVE || daemon, environment.debug());

    // Registering it here would slow the start of every command.
    setDefault(GridTls.MAY_ADD_PROVIDER, "true");
    Console console =
        new Console(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            System.err,
            ThisProcess.errorsGoToTerminal());
    Interruption interruption = new Interruption();
    Runtime.getRuntime().addShutdownHook(interruption.shutdownHook());
    int exitCode = ExitCode.FAILED;
    try {
      exitCode = new Egrid(new Context(environment, console, interruption)).run(words);
    } finally {
      interruption.commandEnded(exitCode);
    }
    System.exit(exitCode);
  }

  private static void configureLogging(boolean serving, boolean debug) {
    setDefault("slf4j.internal.verbosity", "WARN");
    // Naming the provider spares SLF4J a search of every jar.
    if (!serving && !debug) {
      setDefault("slf4j.provider", SilentLogging.class.getName());
      return;
    }
    setDefault("slf4j.provider", "org.slf4j.simple.SimpleServiceProvider");
    String simple = "org.slf4j.simpleLogger.";
    setDefault(simple + "defaultLogLevel", debug ? "info" : "warn");
    setDefault(simple + "log.org.enablegrid", debug ? "debug" : "info");
    if (!debug) {
      // They would log a stack trace a second while the catalogue is away, which we say once.
      setDefault(simple + "log.com.github.kagkarlsson", "off");
      setDefault(simple + "log.com.zaxxer", "off");
      setDefault(simple + "log.org.flywaydb", "off");
    }
    setDefault(simple + "showDateTime", "true");
    setDefault(simple + "dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
    setDefault(simple + "showThreadName", String.valueOf(debug));
    setDefault(simple + "showShortLogName", String.valueOf(debug));
    setDefault(simple + "showLogName", "false");
  }

  private static void setDefault(String property, String value) {
    System.getProperties().putIfAbsent(property, value);
  }
}
