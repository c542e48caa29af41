package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.enablegrid.Enable;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.TransferServer;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;

/** {@code egrid demo}. */
final class DemoCommand implements Command {
  private static final String SITE = "demo";

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("[DIR]"),
        List.of(),
        """
        Starts a server on loopback, copies DIR (by default the running JDK) up to it and back \
        down, compares both copies with the original, and shows the advice for the path.
        It needs room for two copies in $TMPDIR, and removes all that it made.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException, InterruptedException {
    Environment environment = context.environment();
    Path original =
        realDirectory(
            arguments.operands().isEmpty()
                ? System.getProperty("java.home")
                : arguments.operands().get(0),
            environment);
    Path temporary =
        realDirectory(
            environment.get("TMPDIR").orElse(System.getProperty("java.io.tmpdir")), environment);
    if (temporary.startsWith(original)) {
      throw new UsageException(
          OsText.show(original)
              + " would hold its own copies; name another, or set TMPDIR outside it");
    }
    // From here on a signal waits for the clean-up.
    context.interruption().onRequest(() -> {});
    Path scratch;
    try {
      scratch = Files.createTempDirectory(temporary, "egrid-demo-");
    } catch (IOException e) {
      throw Failures.cannot("write in", temporary, e);
    }
    try {
      demonstrate(original, scratch, context);
    } catch (IOException e) {
      throw context.interruption().isRequested() ? new IOException("interrupted", e) : e;
    } finally {
      Trees.delete(scratch);
      say(context, "Removed " + OsText.show(scratch));
    }
    return ExitCode.DONE;
  }

  private static void demonstrate(Path original, Path scratch, Context context)
      throws IOException, InterruptedException {
    Path home = scratch.resolve("home");
    Path root = Files.createDirectory(scratch.resolve("site"));
    Path back = scratch.resolve("back");
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    try (TransferServer server =
        TransferServer.builder().stateDirectory(home).root(root).bind(loopback).port(0).build()) {
      server.start();
      String host = loopback.getHostAddress() + ":" + server.address().getPort();
      say(context, "Started site '" + SITE + "' on " + host + ", serving " + OsText.show(root));
      Site site = Site.of(SITE, host, Files.readString(home.resolve("token")).strip());
      try (Enable enable = Enable.builder().cacheFile(home.resolve("paths.json")).build();
          TransferClient client = TransferClient.builder().site(site).enable(enable).build()) {
        Location remote = Location.of(SITE, FilePath.of("copy"));
        copy("upload", client, Location.of(original), remote, context);
        copy("download", client, remote, Location.of(back), context);
        verify(original, List.of(root.resolve("copy"), back), context);
        advise(enable.advise(AdviceRequest.to(host)), context);
      }
    }
  }

  private static void copy(
      String step, TransferClient client, Location from, Location to, Context context)
      throws IOException, InterruptedException {
    say(context, "\n$ egrid cp -r " + from + "/. " + to);
    TransferRequest request = TransferRequest.copy(from.contents(), to.asDirectory());
    CopyReport report = new CopyMonitor(context, false).run(client, request);
    if (context.console().isJson()) {
      report.writeTo(context.console().json().object(step));
      context.console().json().end();
    }
    report.throwIfStopped();
    if (report.exitCode() != ExitCode.DONE) {
      long failed = report.result().totals().filesFailed();
      throw new IOException("the " + step + " failed for " + Format.count(failed, "file"));
    }
    say(context, report.summary());
  }

  private static void verify(Path original, List<Path> copies, Context context) throws IOException {
    long files = 0;
    for (Path copy : copies) {
      files = Trees.compare(original, copy, context.interruption()::isRequested);
    }
    say(
        context,
        "\nVerified: both copies equal the original in "
            + Format.count(files, "file")
            + " (bytes, modes, times and links)");
    if (context.console().isJson()) {
      context.console().json().put("verified", true).put("files_verified", files);
    }
  }

  private static void advise(Advice advice, Context context) {
    Console console = context.console();
    console.print("\n$ egrid advise " + SITE);
    if (console.isJson()) {
      console.json().object("advice");
    }
    AdviseCommand.show(advice, console);
    console.print(
        "\nLoopback needs no tuning. A long path gets the streams and buffers that fill it.");
  }

  private static Path realDirectory(String text, Environment environment) throws IOException {
    if (text.isEmpty() || !Files.isDirectory(environment.path(text))) {
      throw new UsageException("'" + OsText.show(text) + "' is not a directory");
    }
    return environment.path(text).toRealPath();
  }

  private static void say(Context context, String line) {
    context.console().print(line);
    context.console().flush();
  }
}
