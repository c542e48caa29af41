package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
  private static final List<String> SITES = List.of("cern", "lbl", "anl");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("[DIR]"),
        List.of(),
        """
        Starts three sites on loopback, replicates DIR (by default the running JDK) to them, copies \
        it back from one, compares every copy with the original, and shows the advice for a path.
        It needs room for four copies in $TMPDIR, and removes all that it made.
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
    List<TransferServer> servers = new ArrayList<>();
    try {
      List<Site> sites = new ArrayList<>();
      for (String name : SITES) {
        sites.add(start(name, scratch, servers, context));
      }
      useSites(sites, original, scratch, context);
    } finally {
      servers.forEach(TransferServer::close);
    }
  }

  private static Site start(
      String name, Path scratch, List<TransferServer> servers, Context context) throws IOException {
    Path home = scratch.resolve(name + "-home");
    Path root = Files.createDirectory(scratch.resolve(name));
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    TransferServer server =
        TransferServer.builder().stateDirectory(home).root(root).bind(loopback).port(0).build();
    servers.add(server);
    server.start();
    String host = loopback.getHostAddress() + ":" + server.address().getPort();
    say(context, "Started site '" + name + "' on " + host + ", serving " + OsText.show(root));
    return Site.of(name, host, Files.readString(home.resolve("token")).strip());
  }

  private static void useSites(List<Site> sites, Path original, Path scratch, Context context)
      throws IOException, InterruptedException {
    TransferClient.Builder builder = TransferClient.builder();
    sites.forEach(builder::site);
    List<Location> replicas =
        SITES.stream().map(site -> Location.of(site, FilePath.of("copy"))).toList();
    List<Path> copies =
        new ArrayList<>(SITES.stream().map(site -> scratch.resolve(site).resolve("copy")).toList());
    Path back = scratch.resolve("back");
    copies.add(back);
    try (Enable enable = Enable.create();
        TransferClient client = builder.enable(enable).build()) {
      say(
          context,
          "\n$ egrid replicate "
              + Location.of(original)
              + "/. "
              + String.join(":copy ", SITES)
              + ":copy");
      transfer(
          "replication",
          client,
          TransferRequest.replicate(Location.of(original).contents(), replicas),
          context);
      say(context, "\n$ egrid cp -r " + replicas.get(0) + "/. " + Location.of(back));
      transfer(
          "download",
          client,
          TransferRequest.copy(replicas.get(0).contents(), Location.of(back).asDirectory()),
          context);
      verify(original, copies, context);
      advise(enable.advise(AdviceRequest.to(sites.get(0).hosts().get(0))), context);
    }
  }

  private static void transfer(
      String step, TransferClient client, TransferRequest request, Context context)
      throws IOException, InterruptedException {
    CopyReport report = new CopyMonitor(context, false).run(client::start, request);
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
        "\nVerified: all four copies equal the original in "
            + Format.count(files, "file")
            + " (bytes, modes, times and links)");
    if (context.console().isJson()) {
      context.console().json().put("verified", true).put("files_verified", files);
    }
  }

  private static void advise(Advice advice, Context context) {
    Console console = context.console();
    console.print("\n$ egrid advise " + SITES.get(0));
    if (console.isJson()) {
      console.json().object("advice");
    }
    AdviceReport.show(advice, console);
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
