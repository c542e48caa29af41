package org.enablegrid.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.apache.ftpserver.FtpServer;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.ftplet.FtpException;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.enablegrid.Enable;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Subnet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TunedClientsTest {
  private final byte[] data = new byte[3 << 20];

  /** With both figures fixed, nothing is probed. */
  private final Enable enable =
      Enable.builder()
          .override(
              AdviceOverride.of(Subnet.parse("127.0.0.0/8"))
                  .withStreams(1)
                  .withBufferBytes(200_000))
          .build();

  @TempDir Path directory;

  @BeforeEach
  void makeData() {
    new Random(1).nextBytes(data);
  }

  @AfterEach
  void close() {
    enable.close();
  }

  @Test
  void commonsNetDownloadsAndReports() throws IOException, FtpException {
    Files.write(directory.resolve("events"), data);
    ListenerFactory listener = new ListenerFactory();
    listener.setServerAddress("127.0.0.1");
    listener.setPort(0);
    BaseUser anonymous = new BaseUser();
    anonymous.setName("anonymous");
    anonymous.setHomeDirectory(directory.toString());
    FtpServerFactory factory = new FtpServerFactory();
    factory.addListener("default", listener.createListener());
    factory.getUserManager().save(anonymous);
    FtpServer server = factory.createServer();
    server.start();
    try {
      URI url =
          URI.create("ftp://127.0.0.1:" + factory.getListener("default").getPort() + "/events");
      TunedFtp.download(enable, url, directory.resolve("copy"));
    } finally {
      server.stop();
    }
    assertCopiedAndReported();
  }

  @Test
  void okHttpDownloadsAndReports() throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, data.length);
            exchange.getResponseBody().write(data);
          }
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/events";
      TunedOkHttp.download(enable, url, directory.resolve("copy"));
    } finally {
      server.stop(0);
    }
    assertCopiedAndReported();
  }

  private void assertCopiedAndReported() {
    assertThat(directory.resolve("copy")).hasBinaryContent(data);
    assertThat(enable.paths())
        .singleElement()
        .satisfies(
            path -> {
              assertThat(path.direction()).isEqualTo(Direction.RECEIVE);
              assertThat(path.advice().throughputBitsPerSecond()).isPresent();
            });
  }
}
