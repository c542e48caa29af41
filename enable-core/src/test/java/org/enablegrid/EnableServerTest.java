package org.enablegrid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.enablegrid.testing.Fixtures.LOOPBACK;
import static org.enablegrid.testing.Fixtures.transfer;

import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Listener;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.net.Token;
import org.enablegrid.internal.rpc.RpcClient;
import org.enablegrid.internal.rpc.RpcFault;
import org.enablegrid.internal.rpc.XmlRpc;
import org.enablegrid.internal.train.PeerTest;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.internal.util.Json;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Anomaly;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Observation;
import org.enablegrid.model.Source;
import org.enablegrid.model.Subnet;
import org.enablegrid.testing.FakeProbe;
import org.enablegrid.testing.Fixtures;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real server on loopback, whose tests of other hosts are fakes that send nothing. */
class EnableServerTest {
  private static final String FAR = "127.0.0.9";

  private final FakeProbe ping = new FakeProbe("ping", 180, 0);
  private final FakeProbe bottleneck = new FakeProbe("bottleneck", 0, 45);
  private final List<Anomaly> anomalies = new CopyOnWriteArrayList<>();
  private final Enable enable = Enable.create();
  private final XmlRpc xml = new XmlRpc();
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private EnableServer server;

  @TempDir Path state;

  private void start(ServerSettings.Builder settings) throws IOException {
    server =
        EnableServer.builder()
            .stateDirectory(state)
            .bind(LOOPBACK)
            .port(0)
            .probe(ping)
            .probe(bottleneck)
            .onAnomaly(anomalies::add)
            .meterRegistry(registry)
            .settings(settings.build())
            .build();
    server.start();
  }

  @AfterEach
  void stop() {
    enable.close();
    server.close();
  }

  private String host() {
    return "127.0.0.1:" + server.address().getPort();
  }

  private String token() throws IOException {
    return Files.readString(state.resolve("token")).strip();
  }

  private Object post(byte[] document, String token) throws IOException {
    HttpURLConnection http =
        (HttpURLConnection) URI.create("http://" + host() + "/RPC2").toURL().openConnection();
    if (token != null) {
      http.setRequestProperty("Authorization", "Bearer " + token);
    }
    http.setDoOutput(true);
    http.getOutputStream().write(document);
    try (InputStream reply = http.getInputStream()) {
      return xml.readResponse(reply.readAllBytes());
    }
  }

  private Object call(String method, Object... parameters) throws IOException {
    return post(xml.writeCall(new XmlRpc.Call("enable." + method, List.of(parameters))), null);
  }

  private Object callWith(String token, String method, Object... parameters) throws Exception {
    try (Network network = new Network("test", false)) {
      return new RpcClient(network)
          .call(
              HostPort.parse(host(), 0),
              Token.parse(token),
              Duration.ofSeconds(30),
              "enable." + method,
              parameters)
          .value();
    }
  }

  @Test
  void aFirstQuestionWaitsForItsMeasurementAndTheNextDoesNot() throws IOException {
    start(ServerSettings.builder());
    Struct first = Struct.of(call("getNetInfo", Map.of("wanted_mbps", 100)));
    Object again = call("getBufferSize");

    assertThat(first.number("bottleneck_mbps")).isEqualTo(45);
    assertThat(first.text("outlook")).isEqualTo("impossible");
    assertThat(first.text("direction")).isEqualTo("receive");
    assertThat(again).isEqualTo((int) first.number("window_bytes"));
    assertThat(bottleneck.tested).containsExactly(LOOPBACK);
    assertThat(
            server
                .known(LOOPBACK, LOOPBACK, Direction.SEND)
                .orElseThrow()
                .bottleneckBitsPerSecond())
        .hasValue(45_000_000);
  }

  @Test
  void aClientAdoptsWhatTheServerKnowsFromTransfers() throws IOException {
    start(ServerSettings.builder());
    server.report(transfer(LOOPBACK, LOOPBACK, Direction.SEND, 45));
    assertThat(server.monitored()).as("a transfer brings no probes").isEmpty();

    assertThat(enable.advise(host()))
        .extracting(Advice::source, Advice::windowBytes)
        .containsExactly(Source.SERVER, OptionalLong.of(1_012_500));
    assertThat(enable.advise(host()).source()).isEqualTo(Source.CACHE);
  }

  @Test
  void aServersOverrideReachesItsClients() throws IOException {
    start(
        ServerSettings.builder()
            .override(
                AdviceOverride.of(Subnet.parse("127.0.0.0/8"))
                    .withStreams(5)
                    .withBufferBytes(70_000)));

    assertThat(enable.advise(host()))
        .extracting(Advice::source, Advice::streams, Advice::bufferBytes)
        .containsExactly(Source.OVERRIDE, 5, 70_000);
  }

  @Test
  void aClientMeasuresWithTheServerAndBothLearn() throws IOException {
    start(ServerSettings.builder());
    NetInfo info = enable.getNetInfo(AdviceRequest.to(host()).withDirection(Direction.SEND));

    assertThat(info.advice().source()).isEqualTo(Source.SERVER);
    assertThat(info.advice().rtt()).isPresent();
    await()
        .untilAsserted(
            () ->
                assertThat(server.paths())
                    .filteredOn(path -> path.direction() == Direction.RECEIVE)
                    .flatExtracting(NetInfo::results)
                    .extracting(Measurement::test)
                    .contains("bottleneck"));
  }

  @Test
  void aClientFailsOverToOtherServers() throws IOException {
    start(ServerSettings.builder());
    server.report(transfer(LOOPBACK, LOOPBACK, Direction.SEND, 100));
    server.report(transfer(LOOPBACK, LOOPBACK, Direction.RECEIVE, 10));
    try (Socket port = Fixtures.closedPort()) {
      String dead = "127.0.0.1:" + port.getLocalPort();
      assertThat(
              enable
                  .advise(AdviceRequest.to(dead).withFallbackServers(List.of(dead, host())))
                  .bottleneckBitsPerSecond())
          .hasValue(100_000_000);

      try (Enable viaOwnSite =
          Enable.builder().adviceServer(dead, token()).adviceServer(host(), token()).build()) {
        assertThat(viaOwnSite.advise(dead).bottleneckBitsPerSecond()).hasValue(10_000_000);
      }
    }
  }

  @Test
  void withoutATokenOnlyTheCallerIsProbed() throws Exception {
    start(ServerSettings.builder());
    for (String method :
        List.of(
            "getBufferSize",
            "getNetInfo",
            "report",
            "addHost",
            "removeHost",
            "listHosts",
            "listPaths")) {
      assertThatThrownBy(() -> call(method, FAR))
          .isInstanceOfSatisfying(RpcFault.class, fault -> assertThat(fault.code()).isEqualTo(401));
    }
    byte[] list = xml.writeCall(new XmlRpc.Call("enable.listHosts", List.of()));
    assertThatThrownBy(() -> post(list, token())).hasMessageContaining("HTTPS");
    Grant reader =
        new Grant(
            "1", "reader", List.of(new Grant.Scope("", Set.of(Grant.Verb.READ))), null, false);
    assertThatThrownBy(
            () -> callWith(Listener.of(server).tokens().mint(reader).secret(), "getAdvice", FAR))
        .hasMessageContaining("does not cover");
    assertThat(ping.tested).isEmpty();

    assertThat(callWith(token(), "getBufferSize", FAR)).isEqualTo(1_012_500);
  }

  @Test
  void anObserverReadsWhatIsKnownAndChangesNothing() throws Exception {
    start(ServerSettings.builder());
    Grant.Scope scope = new Grant.Scope("", Set.of(Grant.Verb.OBSERVE));
    String observer =
        Listener.of(server)
            .tokens()
            .mint(new Grant("1", "o", List.of(scope), null, false))
            .secret();

    assertThat(callWith(observer, "getAdvice", FAR).toString()).contains("may only read");
    assertThat((Object[]) callWith(observer, "listPaths", FAR)).isEmpty();
    for (String method : List.of("report", "addHost", "removeHost")) {
      assertThatThrownBy(() -> callWith(observer, method, FAR))
          .hasMessageContaining("may only read");
    }
    assertThat((Object[]) callWith(observer, "listHosts", FAR)).isEmpty();
    assertThat(ping.tested).isEmpty();
  }

  @Test
  void callersOutsideTheAllowedNetworksNeedAToken() throws Exception {
    start(ServerSettings.builder().allow(List.of(Subnet.parse("192.0.2.0/24"))));

    assertThat(Struct.of(call("getAdvice")).text("reason")).contains("only if it shows a token");
    try (Network network = new Network("test", false)) {
      assertThatThrownBy(
              () ->
                  PeerTest.dial(
                      network,
                      server.address(),
                      new PeerTest.Request(Direction.RECEIVE, true, true),
                      1 << 20,
                      bytes -> {}))
          .hasMessageContaining("declines");
    }
    assertThat(server.paths()).isEmpty();
    assertThat(Struct.of(callWith(token(), "getAdvice")).number("bottleneck_mbps")).isEqualTo(45);
  }

  @Test
  void testsWithoutATokenAreRationed() throws IOException {
    start(ServerSettings.builder());
    for (int i = 0; i < 30; i++) {
      call("getAdvice", Map.of("refresh", true));
    }

    assertThat(bottleneck.tested).hasSizeBetween(2, 20);
  }

  @Test
  void joiningTheScheduleIsRationedToo() throws IOException {
    start(ServerSettings.builder());
    int joined = 0;
    for (int i = 0; i < 40; i++) {
      call("getAdvice", Map.of("wait_s", 0));
      joined += server.unmonitor("127.0.0.1") ? 1 : 0;
    }

    assertThat(joined).isBetween(16, 30);
  }

  @Test
  void aCallerIsNoLongerTestedOnceItsNetworkIsNotAllowed() throws IOException {
    start(ServerSettings.builder());
    call("getAdvice");
    server.reconfigure(ServerSettings.builder().build());
    assertThat(server.monitored()).hasSize(1);

    server.reconfigure(ServerSettings.builder().allow(List.of()).build());
    assertThat(server.monitored()).isEmpty();
  }

  @Test
  void aPassiveServerLearnsOnlyFromReports() throws Exception {
    start(ServerSettings.builder().passive(true).monitor(MonitoredHost.of(FAR)));
    assertThat(Struct.of(call("getAdvice")).text("reason")).contains("passive");
    callWith(
        token(),
        "report",
        Map.of("bytes", 5e9, "seconds", 1000, "rtt_ms", 180, "bottleneck_mbps", 45));

    assertThat(call("getBufferSize")).isEqualTo(1_012_500);
    assertThat(ping.tested).isEmpty();
  }

  @Test
  void refusesWhatIsNotPlainXmlRpc() throws IOException {
    start(ServerSettings.builder().passive(true));
    String call =
        "<methodCall xmlns:ex='http://ws.apache.org/xmlrpc/namespaces/extensions'><methodName>enable.getAdvice</methodName><params><param><value>%s</value></param></params></methodCall>";
    for (String document :
        List.of(
            "",
            "{}",
            "<!DOCTYPE a [<!ENTITY e ''>]>" + call.formatted("&e;"),
            call.formatted("<ex:serializable>rO0ABXA=</ex:serializable>"),
            call.formatted("<ex:i8>1</ex:i8>"),
            call.formatted(
                "<array><data><value>".repeat(500) + "</value></data></array>".repeat(500)))) {
      assertThatThrownBy(() -> post(document.getBytes(StandardCharsets.UTF_8), null))
          .hasMessageContaining("not plain XML-RPC");
    }
    assertThatThrownBy(() -> post(new byte[100_000], null))
        .isInstanceOf(IOException.class)
        .isNotInstanceOf(RpcFault.class);
    assertThatThrownBy(() -> call("getAdvice", Map.of("direction", "up")))
        .hasMessage("'direction' must be receive or send");
    assertThatThrownBy(() -> call("getAdvice", Map.of("<b>&", 1)))
        .hasMessageStartingWith("'<b>&' is not understood");
    assertThatThrownBy(() -> call("nothing")).hasMessageContaining("no such method");
    assertThat(call("getBufferSize")).isEqualTo(4 << 20);
  }

  @Test
  void hostsAndHistorySurviveARestart() throws IOException {
    start(ServerSettings.builder());
    MonitoredHost far = MonitoredHost.of(FAR).withPeriod(Duration.ofHours(1));
    enable.server(host(), token()).monitor(far);
    await()
        .until(
            () ->
                server
                    .known(LOOPBACK, Addresses.parse(FAR), Direction.SEND)
                    .filter(advice -> advice.windowBytes().isPresent())
                    .isPresent());
    server.close();
    start(ServerSettings.builder());
    RemoteEnableServer remote = enable.server(host(), token());

    await().untilAsserted(() -> assertThat(remote.monitored()).containsExactly(far));
    assertThat(remote.paths())
        .singleElement()
        .satisfies(path -> assertThat(path.advice().windowBytes()).hasValue(1_012_500));
    assertThat(bottleneck.tested).hasSize(1);
    assertThatThrownBy(() -> remote.monitor(far.withTests(List.of("pong"))))
        .hasMessageContaining("choose from");
    assertThat(remote.unmonitor(FAR)).isTrue();
    assertThat(remote.monitored()).isEmpty();
  }

  @Test
  void refusesANewerHistoryAndLeavesItAlone() throws Exception {
    Path file = state.resolve("history.db");
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = database.createStatement()) {
      statement.execute("PRAGMA user_version = 9");
    }
    byte[] before = Files.readAllBytes(file);

    assertThatThrownBy(() -> start(ServerSettings.builder())).hasMessageContaining("version 9");
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void hostsComeFromLogsAndFromNewSettings() throws IOException {
    Path log = state.resolve("access.log");
    String request = " - - [25/Dec/2026:10:00:00 +0000] \"GET / HTTP/1.1\" 200 5\n";
    Files.writeString(log, "127.0.0.7" + request + "127.0.0.8" + request);
    start(ServerSettings.builder().followLog(log).exclude(List.of(Subnet.parse("127.0.0.8"))));
    await()
        .untilAsserted(
            () -> assertThat(server.monitored()).containsExactly(MonitoredHost.of("127.0.0.7")));

    server.reconfigure(
        ServerSettings.builder()
            .monitor(MonitoredHost.of(FAR))
            .exclude(List.of(Subnet.parse("127.0.0.7")))
            .build());
    assertThat(server.monitored()).containsExactly(MonitoredHost.of(FAR));
    assertThatThrownBy(() -> server.unmonitor(FAR)).hasMessageContaining("configuration");
    assertThatThrownBy(
            () -> server.reconfigure(ServerSettings.builder().tests(List.of("pong")).build()))
        .hasMessageContaining("'pong'");
    await().until(() -> bottleneck.tested.contains(Addresses.parse(FAR)));
  }

  @Test
  void listenersAndTheWebhookHearOfBothKindsOfAnomaly() throws IOException {
    List<String> posted = new CopyOnWriteArrayList<>();
    HttpServer hook = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    hook.createContext(
        "/",
        exchange -> {
          posted.add(Json.read(exchange.getRequestBody().readAllBytes()).text("kind"));
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    hook.start();
    try {
      start(
          ServerSettings.builder()
              .webhook(URI.create("http://127.0.0.1:" + hook.getAddress().getPort() + "/")));
      Stream.of(45, 45, 5, 45, 100, 100, 100)
          .forEach(
              megabits -> server.report(transfer(LOOPBACK, LOOPBACK, Direction.SEND, megabits)));

      await().untilAsserted(() -> assertThat(posted).containsExactly("temporary", "shift"));
      assertThat(anomalies).extracting(Anomaly::observed).containsExactly(5.0, 100.0);
    } finally {
      hook.stop(0);
    }
  }

  @Test
  void answersAndTheirProbesAreCounted() throws IOException {
    start(ServerSettings.builder());

    call("getAdvice");
    call("getAdvice");

    assertThat(registry.get("enable.advice").tag("source", "server").timer().count()).isEqualTo(2);
    assertThat(registry.get("enable.cache.lookups").tag("result", "miss").counter().count())
        .isEqualTo(1);
    assertThat(registry.get("enable.cache.lookups").tag("result", "hit").counter().count())
        .isEqualTo(1);
    assertThat(
            registry
                .get("enable.probes")
                .tags("test", "bottleneck", "outcome", "ok")
                .timer()
                .count())
        .isEqualTo(1);
    assertThat(registry.get("enable.cache.paths").gauge().value()).isEqualTo(1);
  }

  @Test
  void historyAndAnomaliesOutliveARestartAndAreCountedOnce() throws IOException {
    start(ServerSettings.builder().passive(true));
    for (int rttMillis : List.of(50, 50, 50, 50, 50, 200, 200, 200)) {
      server.report(
          Observation.of(
                  LOOPBACK,
                  InetAddress.getByName(FAR),
                  Direction.SEND,
                  100_000_000,
                  Duration.ofSeconds(10))
              .withRtt(Duration.ofMillis(rttMillis)));
    }
    server.close();
    start(ServerSettings.builder().passive(true));

    assertThat(server.history(server.paths().get(0)))
        .extracting(result -> result.rtt().orElseThrow().toMillis())
        .containsExactly(50L, 50L, 50L, 50L, 50L, 200L, 200L, 200L);
    assertThat(server.anomalies()).extracting(Anomaly::kind).containsExactly(Anomaly.Kind.SHIFT);
    assertThat(registry.get("enable.anomalies").tag("kind", "shift").counter().count())
        .isEqualTo(1);
  }
}
