package org.enablegrid.internal.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogsTest {
  private static final String REQUEST = " [25/Dec/2026:10:00:00 +0000] \"GET /a HTTP/1.1\" 200 5";
  private static final String GRIDFTP =
      "DATE=20261225100000.12 HOST=data PROG=globus-gridftp-server NL.EVNT=FTP_INFO FILE=/a b ";

  @TempDir Path directory;

  private static String client(String line) {
    return LogLines.client(line).map(InetAddress::getHostAddress).orElse("none");
  }

  @Test
  void findsTheClientInEachFormat() {
    assertThat(
            Stream.of(
                    "192.0.2.7 - -" + REQUEST,
                    "\uFEFF::ffff:192.0.2.7 - a user" + REQUEST + " \"-\" \"curl\"\r",
                    "data.example:443 192.0.2.7 - -" + REQUEST,
                    "192.0.2.99 192.0.2.7 - -" + REQUEST,
                    "Fri Dec  4 10:00:00 2026 12 192.0.2.7 1000 /a_b b _ o a me ftp 0 * c",
                    GRIDFTP + "NBYTES=5 DEST=[192.0.2.7] TYPE=RETR CODE=226",
                    "[41] Fri Dec 25 10:00:00 2026 :: Transfer stats: "
                        + GRIDFTP
                        + "DEST=1[192.0.2.7] TYPE=STOR")
                .map(LogsTest::client))
        .containsOnly("192.0.2.7");
  }

  @Test
  void aClientCannotNameSomebodyElse() {
    assertThat(
            Stream.of(
                    "192.0.2.7 - 192.0.2.66" + REQUEST + " \"DATE=1 DEST=[192.0.2.66]\"",
                    GRIDFTP + "DEST=[192.0.2.66] NBYTES=5 DEST=[192.0.2.7] TYPE=RETR")
                .map(LogsTest::client))
        .containsOnly("192.0.2.7");
    assertThat(
            Stream.of("localhost - -" + REQUEST, "", "192.0.2.7", "x ".repeat(4000))
                .map(LogsTest::client))
        .containsOnly("none");
  }

  @Test
  void followsALogAcrossRenamingAndTruncation() throws IOException {
    Path log = directory.resolve("access.log");
    Path old = directory.resolve("access.log.1");
    List<String> lines = new ArrayList<>();
    try (LogFollower follower = new LogFollower(log)) {
      follower.poll(lines::add);
      Files.writeString(log, "one\ntw");
      follower.poll(lines::add);
      Files.writeString(log, "o\n" + "x".repeat(100_000) + "\n", StandardOpenOption.APPEND);
      Files.move(log, old);
      Files.writeString(log, "three\n");
      follower.poll(lines::add);
      Files.writeString(old, "late\n", StandardOpenOption.APPEND);
      Files.writeString(log, "four, and longer\n");
      follower.poll(lines::add);
    }

    assertThat(lines).containsExactly("one", "two", "three", "late", "four, and longer");
  }
}
