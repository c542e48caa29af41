package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.model.Subnet;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.testing.DavClient;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.WebServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The active site may dial 127.0.0.1 alone, where the passive one and the tests' mocks listen. */
class ThirdPartyCopyTest {
  private static TestSite active;
  private static TestSite passive;
  private static DavClient client;
  private static DavClient far;

  @BeforeAll
  static void start(@TempDir Path directory) throws Exception {
    passive = new TestSite(directory.resolve("passive"));
    String token = passive.token();
    Credentials ofTheOperator =
        Credentials.none()
            .withCaFile(passive.state.resolve("ca.pem"))
            .withBearerToken(any -> token);
    active =
        new TestSite(
            directory.resolve("active"),
            server ->
                server.trust(ofTheOperator).dialNetworks(List.of(Subnet.parse("127.0.0.1/32"))));
    client = new DavClient(active);
    far = new DavClient(passive);
  }

  @AfterAll
  static void stop() throws Exception {
    active.close();
    passive.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5_000_000})
  void aFileIsPulledAndPushed(int sizeBytes) throws Exception {
    Path file = Trees.write(passive.root.resolve("out/a b"), sizeBytes);

    HttpResponse<String> pulled = copy("/in/f", "Source", far.url("/out/a%20b"));
    HttpResponse<String> pushed = copy("/in/f", "Destination", far.url("/back/f"));

    for (HttpResponse<String> reply : List.of(pulled, pushed)) {
      assertThat(reply.statusCode()).isEqualTo(202);
      assertThat(reply.body())
          .startsWith("Perf Marker\n")
          .contains("Stripe Bytes Transferred: " + sizeBytes + "\n")
          .endsWith("End\nsuccess: Created\n");
    }
    assertThat(active.root.resolve("in/f")).hasSameBinaryContentAs(file);
    assertThat(passive.root.resolve("back/f")).hasSameBinaryContentAs(file);
  }

  @Test
  void failuresEndTheResponseAndLeaveNothing() throws Exception {
    Trees.make(passive.root, "guarded");

    assertThat(copy("/none", "Source", far.url("/absent")).body())
        .contains("\nfailure: ", "absent");
    assertThat(client.send("COPY", "/none", "", "Source", far.url("/guarded")).body())
        .as("the operator's token is not lent")
        .contains("\nfailure: ", "401");
    assertThat(copy("/none", "Source", client.url("/health")).body())
        .as("a certificate of an unknown CA")
        .contains("\nfailure: ", "certificate");
    assertThat(active.root.resolve("none")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 2_000_000})
  void aRequiredChecksumMustBeGivenByTheOtherEnd(int sizeBytes) throws Exception {
    String require = "RequireChecksumVerification";
    String name = "/summed" + sizeBytes;
    Trees.write(passive.root.resolve("summed"), sizeBytes);
    assertThat(copy(name, "Source", far.url("/summed"), require, "true").body())
        .contains("\nsuccess");

    try (WebServer sumless = new WebServer()) {
      sumless.files.put("/f", new byte[sizeBytes]);
      assertThat(copy("/unsummed", "Source", sumless.url("/f"), require, "true").body())
          .contains("\nfailure: ", "gives no Adler-32");
      assertThat(copy(name, "Destination", sumless.url("/new"), require, "TRUE").body())
          .contains("\nfailure: ", "gives no Adler-32");
      assertThat(active.root.resolve("unsummed")).doesNotExist();
      assertThat(sumless.files).doesNotContainKey("/new");
      assertThat(copy(name, "Source", sumless.url("/f"), require, "false").body())
          .contains("\nsuccess");
      assertThat(copy(name, "Source", sumless.url("/f"), require, "maybe").statusCode())
          .isEqualTo(400);
    }
  }

  @Test
  void aSourceThatChangesOrIsCutShortLeavesNothing() throws Exception {
    try (WebServer source = new WebServer()) {
      byte[] data = new byte[100_000];
      source.files.put("/f", data);

      source.fault =
          any -> !WebServer.is(any, "PROPFIND") && source.send(any, data.clone(), data.length);
      assertThat(copy("/spoilt", "Source", source.url("/f")).body())
          .contains("\nfailure: ", "changed while it was read");
      source.fault = get -> WebServer.is(get, "GET") && source.send(get, data, 50_000);
      assertThat(copy("/spoilt", "Source", source.url("/f")).body())
          .contains("\nfailure: ", "truncated");
    }
    assertThat(active.root.resolve("spoilt")).doesNotExist();
  }

  @Test
  void whatExistsIsKeptIfAsked() throws Exception {
    Files.writeString(active.root.resolve("kept"), "here");
    Files.writeString(passive.root.resolve("kept"), "there");

    assertThat(copy("/kept", "Source", far.url("/kept"), "Overwrite", "F").statusCode())
        .isEqualTo(412);
    assertThat(copy("/kept", "Destination", far.url("/kept"), "Overwrite", "F").body())
        .contains("\nfailure: ", "exists");
    assertThat(active.root.resolve("kept")).hasContent("here");
    assertThat(passive.root.resolve("kept")).hasContent("there");
  }

  @Test
  void requestsThatCannotRunAreRefusedBeforeAnyConnection() throws Exception {
    String url = far.url("/f");
    Grant.Scope all = new Grant.Scope("", EnumSet.allOf(Grant.Verb.class));
    Grant.Scope read = new Grant.Scope("", Set.of(Grant.Verb.READ));
    String reader = active.mint(new Grant("id", "reader", List.of(read), null, true));

    assertThat(client.allowed(all).status("COPY", "/f", "Source", url)).isEqualTo(403);
    assertThat(client.with(reader).status("COPY", "/f", "Source", url)).isEqualTo(403);
    assertThat(client.status("COPY", "/absent", "Destination", url)).isEqualTo(404);
    assertThat(
            List.of(
                client.status("COPY", "/f"),
                client.status("COPY", "/f", "Source", url, "Destination", url),
                client.status("COPY", "/f", "Source", active.local + "/f"),
                client.status("COPY", "/f", "Source", url.replace("https", "ssh")),
                client.status("COPY", "/f", "Source", url, "Credential", "gridsite"),
                client.status("COPY", "/f", "Source", url, "TransferHeaderHost", "x")))
        .containsOnly(400);
  }

  @Test
  void aPlainWebDavCopyIsNotAnsweredAsASuccess() throws Exception {
    Files.writeString(active.root.resolve("plain"), "here");

    assertThat(client.status("COPY", "/plain", "Destination", client.url("/twin"))).isEqualTo(501);
  }

  @Test
  void aClientThatLeavesCancelsItsCopy() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      silent.setSoTimeout(30_000);
      String source = "Source: http://127.0.0.1:" + silent.getLocalPort() + "/f";
      Socket ordering = client.begin("COPY", "/left", source);
      try (Socket dialled = silent.accept()) {
        dialled.setSoTimeout(10_000);
        assertThat(dialled.getInputStream().read()).isPositive();
        ordering.close();

        assertThat(dialled.getInputStream().readAllBytes()).asString().contains(" /f ");
      }
    }
  }

  private static HttpResponse<String> copy(String path, String... headers) throws Exception {
    List<String> all = new ArrayList<>(List.of(headers));
    all.addAll(List.of("TransferHeaderAuthorization", "Bearer " + passive.token().strip()));
    return client.send("COPY", path, "", all.toArray(String[]::new));
  }
}
