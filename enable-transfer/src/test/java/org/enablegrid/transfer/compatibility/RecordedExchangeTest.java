package org.enablegrid.transfer.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.enablegrid.transfer.testing.Samples;
import org.enablegrid.transfer.testing.TestSite;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Says to today's server what a client of version 1 said, with none of today's client code. */
class RecordedExchangeTest {
  private static final HexFormat HEX = HexFormat.of();

  private final Map<String, SSLSocket> connections = new HashMap<>();
  private final Map<String, List<String>> unclaimedFrames = new HashMap<>();

  @Test
  void aClientOfVersion1GetsTheAnswersThatItGotThen(@TempDir Path directory) throws Exception {
    Samples.copy("server", directory.resolve("root/.state"));
    try (TestSite site = TestSite.wrapping(directory, Unversioned::new)) {
      for (String line : Files.readAllLines(Samples.VERSION_1.resolve("exchange.txt"))) {
        if (!line.isBlank() && !line.startsWith("#")) {
          replay(line, site);
        }
      }

      assertThat(site.root.resolve("tree/file")).hasContent("Enable, version 1");
      assertThat(site.root.resolve("tree/link")).doesNotExist();
    } finally {
      for (SSLSocket connection : connections.values()) {
        connection.close();
      }
    }
  }

  private void replay(String line, TestSite site) throws Exception {
    String[] words = line.split(" +");
    String name = words[0];
    String hex = words[3];
    if (!connections.containsKey(name)) {
      connections.put(name, connect(site));
    }
    SSLSocket connection = connections.get(name);
    DataInputStream in = new DataInputStream(connection.getInputStream());
    if (words[1].equals(">")) {
      connection.getOutputStream().write(HEX.parseHex(hex));
    } else if (words[2].equals("BLOCK")) {
      assertThat(HEX.formatHex(in.readNBytes(hex.length() / 2))).isEqualTo(hex);
    } else {
      awaitFrame(hex.substring(2 * Integer.BYTES), in, name);
    }
  }

  /** Replies on different handles come in any order, and a later release may append fields. */
  private void awaitFrame(String start, DataInputStream in, String connection) {
    List<String> frames = unclaimedFrames.computeIfAbsent(connection, name -> new ArrayList<>());
    long deadlineNanos = System.nanoTime() + 20_000_000_000L;
    try {
      while (frames.stream().noneMatch(frame -> frame.startsWith(start))
          && System.nanoTime() - deadlineNanos < 0) {
        frames.add(HEX.formatHex(in.readNBytes(in.readInt())));
      }
    } catch (IOException e) {
      frames.add(e.toString());
    }
    assertThat(frames)
        .as("frames on " + connection)
        .anyMatch(frame -> frame.startsWith(start), start);
    frames.remove(
        frames.stream().filter(frame -> frame.startsWith(start)).findFirst().orElseThrow());
  }

  private static SSLSocket connect(TestSite site) throws Exception {
    KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
    authorities.load(null);
    try (InputStream pem = Files.newInputStream(site.state.resolve("ca.pem"))) {
      authorities.setCertificateEntry(
          "site", CertificateFactory.getInstance("X.509").generateCertificate(pem));
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(authorities);
    SSLContext tls = SSLContext.getInstance("TLSv1.3");
    tls.init(null, trust.getTrustManagers(), null);
    SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket("127.0.0.1", site.port());
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setApplicationProtocols(new String[] {"egrid/1"});
    socket.setSSLParameters(parameters);
    socket.setSoTimeout(20_000);
    return socket;
  }
}
