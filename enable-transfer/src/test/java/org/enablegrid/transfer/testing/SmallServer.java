package org.enablegrid.transfer.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.cli.Main;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;

/**
 * {@code egrid serve} on loopback, in a process with a heap of 256 MiB, and a good client that
 * slowly uploads to it for as long as it runs.
 */
public final class SmallServer implements AutoCloseable {
  private static final Pattern PORT = Pattern.compile("\"port\": *(\\d+)\\D");
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  public final Path root;
  public final Path home;
  public final int port;
  public final String token;
  public final TransferClient client;
  private final Path directory;
  private final Process process;
  private final Transfer bystander;
  private final AtomicInteger retries = new AtomicInteger();
  private int copies;

  public SmallServer(Path directory) throws IOException {
    this.directory = directory;
    root = Files.createDirectory(directory.resolve("root"));
    home = directory.resolve("home");
    process = start();
    try {
      port = awaitPort();
      token = Files.readString(home.resolve("token")).strip();
      client = TransferClient.builder().site(Site.of("site", "127.0.0.1:" + port, token)).build();
      Path slow = Trees.write(directory.resolve("slow"), 24 << 20);
      bystander =
          client.start(
              TransferRequest.copy(Location.of(slow), Location.parse("site:slow"))
                  .withLimitBytesPerSecond(200_000),
              countingRetries());
      assertServes();
    } catch (IOException | RuntimeException | AssertionError e) {
      process.destroyForcibly();
      throw e;
    }
  }

  private Process start() throws IOException {
    ProcessBuilder serve =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                Main.class.getName(),
                "serve",
                "--json",
                "--bind=127.0.0.1",
                "--port=0",
                "--root=" + root)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log").toFile());
    serve.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    serve.environment().put("EGRID_HOME", home.toString());
    return serve.start();
  }

  private int awaitPort() throws IOException {
    await().atMost(PATIENCE).until(() -> PORT.matcher(log()).find() || !process.isAlive());
    Matcher announced = PORT.matcher(log());
    assertThat(announced.find()).as(log()).isTrue();
    return Integer.parseInt(announced.group(1));
  }

  public String log() throws IOException {
    return Files.readString(directory.resolve("log"));
  }

  private TransferListener countingRetries() {
    return new TransferListener() {
      @Override
      public void retrying(TransferException cause, Duration delay) {
        retries.incrementAndGet();
      }
    };
  }

  /** The upload under way goes on, a new one succeeds, and neither has had to try again. */
  public void assertServes() throws IOException {
    long beforeBytes = bystander.progress().bytesDone();
    Path file = Trees.write(directory.resolve("good" + ++copies), 100_000);
    assertThat(log()).doesNotContain("MemoryError");
    client
        .start(TransferRequest.copy(Location.of(file), Location.parse("site:")), countingRetries())
        .result()
        .join()
        .orThrow();
    assertThat(root.resolve(file.getFileName())).hasSameBinaryContentAs(file);
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(PATIENCE)
        .until(() -> bystander.progress().bytesDone() > beforeBytes);
    assertThat(retries).hasValue(0);
  }

  @Override
  public void close() {
    try {
      client.close();
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }
}
