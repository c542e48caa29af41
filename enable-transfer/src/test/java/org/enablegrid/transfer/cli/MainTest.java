package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a real process shows: the locale, signals and logging. */
class MainTest {
  @TempDir Path directory;
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void stop() {
    started.forEach(Process::destroyForcibly);
  }

  /** Runs a script under cron's locale, in which the function egrid replaces the shell. */
  private Process shell(String script) throws IOException {
    String function =
        "egrid() { exec \"$JAVA\" -XX:TieredStopAtLevel=1 " + Main.class.getName() + " \"$@\"; }; ";
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-ec", function + script)
            .directory(directory.toFile())
            .redirectOutput(directory.resolve("out").toFile())
            .redirectError(directory.resolve("err").toFile());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder
        .environment()
        .putAll(
            Map.of(
                "LC_ALL",
                "C",
                "JAVA",
                System.getProperty("java.home") + "/bin/java",
                "CLASSPATH",
                System.getProperty("java.class.path"),
                "EGRID_HOME",
                directory.resolve("home").toString()));
    Process process = builder.start();
    started.add(process);
    return process;
  }

  private Run finish(Process process) throws Exception {
    return new Run(process.waitFor(), read("out"), read("err"));
  }

  private String read(String name) throws IOException {
    return OsText.decode(Files.readAllBytes(directory.resolve(name)));
  }

  @Test
  void bytesSurviveInArgumentsTheHomeAndTheWorkingDirectory() throws Exception {
    assumeTrue(Files.exists(Path.of("/proc/self/cmdline")), "needs /proc");
    try (LocalSite lab = LocalSite.start(directory)) {
      String script =
          """
          n=$(printf 'caf\\303\\251\\377')
          mv home "home$n"; EGRID_HOME="$PWD/home$n"
          mkdir "$n"; cd "$n"; echo data > "@$n"
          egrid cp "@$n" "lab:$n/"
          """;

      assertThat(finish(shell(script)).succeeds().err()).isEmpty();
      assertThat(Files.readString(lab.root().resolve(OsText.toPath("café\uDCFF/@café\uDCFF"))))
          .isEqualTo("data\n");
    }
  }

  @Test
  void sigtermCancelsACopyThatARerunFinishes() throws Exception {
    byte[] content = new byte[8 << 20];
    new Random(3).nextBytes(content);
    Files.write(directory.resolve("big"), content);
    try (LocalSite lab = LocalSite.start(directory)) {
      Process copy = shell("egrid cp --limit-rate 100k big lab:");
      await().atMost(Duration.ofMinutes(1)).until(() -> lab.root().toFile().list().length > 0);
      copy.destroy();

      finish(copy).fails(1, "the same command resumes");
      assertThat(lab.root().resolve("big")).doesNotExist();
      lab.egrid("cp", "big", "lab:").succeeds();
      assertThat(lab.root().resolve("big")).hasBinaryContent(content);
    }
  }

  @Test
  void servesFromAConfigurationUntilSigterm() throws Exception {
    Path data = Files.createDirectory(directory.resolve("data"));
    Path file =
        Files.writeString(
            directory.resolve("site.conf"),
            "root = data\nbind = 127.0.0.1\nport = 1\nfile-mode = 0604\n");
    Process server = shell("egrid serve --json --port 0 --require-encryption --config site.conf");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> read("out").endsWith("\n") || !server.isAlive());
    String port = new Run(0, read("out"), "").json().get("/port");

    Path client = directory.resolve("client");
    Run.of(client, "site", "add", "s", "127.0.0.1:" + port, "--token-file", "home/token")
        .succeeds();
    Run.of(client, "cp", file.toString(), "s:copy").succeeds();
    Run.of(client, "cp", "--no-encrypt", file.toString(), "s:clear")
        .fails(1, "requires encryption");
    Files.write(directory.resolve("slow"), "x".repeat(100_000).getBytes(StandardCharsets.UTF_8));
    CompletableFuture<Run> draining =
        CompletableFuture.supplyAsync(
            () -> Run.of(client, "cp", "--limit-rate", "100k", "--retry-for", "0", "slow", "s:"));
    await().pollInterval(Duration.ofMillis(10)).until(() -> data.toFile().list().length > 1);
    server.destroy();
    draining.join().succeeds();

    assertThat(finish(server).succeeds().err().lines())
        .isNotEmpty()
        .allMatch(line -> line.matches("\\d{4}-\\S+ [A-Z]+ .*"));
    assertThat(Files.getPosixFilePermissions(data.resolve("copy")))
        .isEqualTo(PosixFilePermissions.fromString("rw----r--"));
  }
}
