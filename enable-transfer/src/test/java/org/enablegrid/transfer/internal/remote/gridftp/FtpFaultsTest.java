package org.enablegrid.transfer.internal.remote.gridftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.net.ExtendedSocketOptions;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.internal.remote.gridftp.FaultyServer.Fault;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class FtpFaultsTest {
  private final TransferClient client = TransferClient.builder().build();
  @TempDir Path directory;

  @AfterEach
  void closeClient() {
    client.close();
  }

  private TransferResult copy(Location source, Location destination) {
    return client.start(TransferRequest.copy(source, destination)).result().join();
  }

  private static void assertFails(TransferResult result, Code code, String words) {
    assertThatThrownBy(result::orThrow)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            TransferException.class, failure -> assertThat(failure.code()).isEqualTo(code));
  }

  @ParameterizedTest
  @CsvSource({
    "true, NONE",
    "false, NONE",
    "true, BREAKS_OFF_ONCE",
    "false, BREAKS_OFF_ONCE",
    "true, CANNOT_DIAL",
    "true, DIALS_FROM_ELSEWHERE"
  })
  void aPassingFaultCostsNothing(boolean blocks, Fault fault) throws IOException {
    try (FaultyServer server = new FaultyServer(blocks, fault)) {

      copy(server.locate("/file"), Location.of(directory)).orThrow();

      assertThat(directory.resolve("file")).hasBinaryContent(server.content);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "true, TRUNCATES, CORRUPT, sent only part of /file",
    "false, TRUNCATES, CORRUPT, sent only part of /file",
    "true, FLIPS_A_BIT, CORRUPT, checksum of /file",
    "false, FLIPS_A_BIT, CORRUPT, checksum of /file",
    "true, KEEPS_CHANGING, SOURCE_CHANGED, changed while it was read",
    "false, KEEPS_CHANGING, SOURCE_CHANGED, changed while it was read"
  })
  void aLastingFaultLeavesNothing(boolean blocks, Fault fault, Code code, String words)
      throws IOException {
    try (FaultyServer server = new FaultyServer(blocks, fault)) {
      assertFails(copy(server.locate("/file"), Location.of(directory)), code, words);

      assertThat(directory).isEmptyDirectory();
    }
  }

  @Test
  void anUploadThatTheServerDamagedIsRemovedAndNeverNamed() throws IOException {
    try (FaultyServer server = new FaultyServer(false, Fault.NONE)) {
      Path file = Files.write(directory.resolve("new"), new byte[server.content.length]);

      assertFails(copy(Location.of(file), server.locate("/")), Code.CORRUPT, "checksum of /new");

      assertThat(server.commands).noneMatch(line -> line.startsWith("RN"));
      assertThat(server.commands)
          .filteredOn(line -> line.startsWith("STOR"))
          .isNotEmpty()
          .allMatch(
              line ->
                  line.endsWith(".egrid-part")
                      && server.commands.contains(line.replace("STOR", "DELE")));
    }
  }

  @Test
  void aNodeThatTheServerNamesMaySendBlocks() throws IOException {
    try (FaultyServer server = new FaultyServer(true, Fault.DIALS_FROM_A_NODE)) {
      copy(server.locate("/file"), Location.of(directory)).orThrow();

      assertThat(directory.resolve("file")).hasBinaryContent(server.content);
      assertThat(server.commands).doesNotContain("PASV");
    }
  }

  @Test
  void aNameCannotBeginACommand() throws IOException {
    try (FaultyServer server = new FaultyServer(false, Fault.NONE)) {
      Path file = Files.writeString(directory.resolve("a\r\nDELE file"), "text");

      assertFails(copy(Location.of(file), server.locate("/")), Code.INVALID, "a line break");

      assertThat(server.commands).noneMatch(line -> line.contains("DELE"));
    }
  }

  @Test
  void aSilentControlChannelIsProbedWithinAMinute() throws IOException {
    try (Socket socket = new Socket()) {
      Login.keepAlive(socket);

      assertThat(socket.getKeepAlive()).isTrue();
      assertThat(socket.getOption(ExtendedSocketOptions.TCP_KEEPIDLE)).isLessThan(60);
    }
  }
}
