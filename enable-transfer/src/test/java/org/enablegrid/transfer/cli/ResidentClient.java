package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Runs egrid's commands in one lasting JVM, which spares the testbed's fault campaign a start for
 * each. A line of input is a path and a command's words, between tabs; the path alone interrupts
 * that command. The command's streams are the path plus {@code .in}, {@code .out} and {@code .err},
 * and its exit code appears in {@code .exit}.
 */
public final class ResidentClient {
  private ResidentClient() {}

  public static void main(String[] args) throws IOException {
    Map<String, Interruption> running = new ConcurrentHashMap<>();
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = orders.readLine(); line != null; line = orders.readLine()) {
      List<String> fields = List.of(line.split("\t", -1));
      String stem = fields.get(0);
      Interruption interruption = running.computeIfAbsent(stem, none -> new Interruption());
      if (fields.size() == 1) {
        interruption.request();
      } else {
        new Thread(
                () -> {
                  run(stem, fields.subList(1, fields.size()), interruption);
                  running.remove(stem);
                })
            .start();
      }
    }
  }

  private static void run(String stem, List<String> words, Interruption interruption) {
    try (InputStream in = new FileInputStream(stem + ".in");
        OutputStream out = new FileOutputStream(stem + ".out");
        PrintStream err = new PrintStream(stem + ".err", UTF_8)) {
      Console console = new Console(in, out, err, false);
      int exitCode =
          new Egrid(new Context(ThisProcess.environment(), console, interruption)).run(words);
      Files.writeString(Path.of(stem + ".exit"), exitCode + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
