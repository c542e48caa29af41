package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.enablegrid.transfer.diagnosis.Traces;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.TraceReader;
import org.enablegrid.transfer.model.ByteRange;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.RemoteFile;
import org.enablegrid.transfer.model.ReplayResult;
import org.enablegrid.transfer.model.TraceSummary;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.TestGrid;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.WebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every kind of transfer, traced on loopback. */
class TraceTest {
  private static final int SIZE_BYTES = 400_000;
  private static final String NAME = "<b>\\x41\n\u0001é";

  @TempDir Path directory;
  private TestGrid grid;
  private Path trace;

  @BeforeEach
  void startSites() throws IOException {
    grid = new TestGrid(directory, "a", "b");
    trace = directory.resolve("trace.jsonl");
    Trees.write(grid.path("a:file"), SIZE_BYTES);
    Trees.write(directory.resolve("file"), SIZE_BYTES);
  }

  @AfterEach
  void stopSites() throws Exception {
    grid.close();
  }

  private Location at(String text) {
    return text.contains(":") ? Location.parse(text) : Location.of(directory.resolve(text));
  }

  private List<Event> events() throws IOException {
    List<Event> events = new ArrayList<>();
    try (TraceReader reader = TraceReader.open(trace)) {
      for (Event event = reader.next(); event != null; event = reader.next()) {
        events.add(event);
      }
    }
    assertThat(events.get(events.size() - 1).kind()).isEqualTo(Kind.END);
    return events;
  }

  /** Each sampled block's steps, as {@code asked@a}. */
  private Collection<Set<String>> lifeLines() throws IOException {
    return events().stream()
        .filter(event -> event.kind().isStep())
        .collect(
            Collectors.groupingBy(
                event -> event.number(Field.BLOCK),
                Collectors.mapping(
                    event -> event.kind().key() + "@" + event.host(), Collectors.toSet())))
        .values();
  }

  private static Set<String> steps(String text) {
    return Set.of(text.split(" "));
  }

  private static Set<String> across(String from, String to) {
    return steps(
        "asked@%s read@%<s sent@%<s received@%s verified@%<s written@%<s".formatted(from, to));
  }

  @ParameterizedTest
  @CsvSource({"a:file, copy, a, client", "file, b:copy, client, b", "a:file, b:copy, a, b"})
  void bothEndsOfACopyJoinItsTrace(String source, String destination, String from, String to)
      throws IOException {
    grid.run(TransferRequest.copy(at(source), at(destination)).withTrace(trace)).orThrow();

    assertThat(lifeLines()).contains(across(from, to));
    TraceSummary summary = Traces.summarize(trace);
    assertThat(summary.bytes()).isEqualTo(SIZE_BYTES);
    assertThat(summary.warnings()).isEmpty();
    assertThat(summary.clockOffsets()).containsKey(to.equals("client") ? from : to);
  }

  @Test
  void aLocalCopyHasLifeLinesAndNoFlow() throws IOException {
    grid.run(TransferRequest.copy(at("file"), at("copy")).withTrace(trace)).orThrow();

    assertThat(lifeLines()).contains(steps("asked@client read@client written@client"));
    assertThat(Traces.summarize(trace).flows()).isEmpty();
  }

  @Test
  void aReplicationFollowsBlocksToEverySite() throws IOException {
    grid.run(
            TransferRequest.replicate(at("file"), List.of(at("a:in"), at("b:in"))).withTrace(trace))
        .orThrow();

    assertThat(lifeLines().stream().flatMap(Set::stream)).contains("written@a", "written@b");
  }

  @Test
  void aBlockKeepsItsLifeLineThroughTheClient() throws IOException {
    grid.run(TransferRequest.copy(at("a:file"), at("b:")).withViaClient(true).withTrace(trace))
        .orThrow();

    assertThat(lifeLines())
        .anyMatch(line -> line.containsAll(steps("read@a sent@client written@b")));
  }

  @Test
  void streamsAreTraced() throws IOException {
    TransferListener deaf = new TransferListener() {};
    InputStream in = new ByteArrayInputStream(new byte[] {1, 2, 3});
    grid.client()
        .upload(in, at("b:new"), request -> request.withTrace(trace), deaf)
        .result()
        .join()
        .orThrow();
    assertThat(lifeLines()).anyMatch(line -> line.containsAll(steps("read@client written@b")));

    grid.client()
        .download(
            at("a:file"), new ByteArrayOutputStream(), request -> request.withTrace(trace), deaf)
        .result()
        .join()
        .orThrow();
    assertThat(lifeLines()).anyMatch(line -> line.containsAll(steps("asked@a verified@client")));
  }

  @Test
  void aWebServersFlowIsSeenFromItsReceiver() throws IOException {
    try (WebServer server = new WebServer()) {
      server.files.put("/file", Files.readAllBytes(grid.path("a:file")));
      Location url = Location.parse(server.url("/file?authz=secret"));
      grid.run(
              TransferRequest.copy(url, at("copy"))
                  .withLimitBytesPerSecond(1_000_000)
                  .withTrace(trace))
          .orThrow();
    }

    assertThat(lifeLines()).contains(steps("received@client written@client"));
    assertThat(events()).extracting(Event::kind).contains(Kind.TCP, Kind.DECISION);
    assertThat(trace).content().doesNotContain("secret");
  }

  @Test
  void theRangesOfARemoteReadAreReplayedAtTheirPace() throws Exception {
    Location file = Location.of("a", FilePath.of(NAME));
    grid.run(TransferRequest.copy(at("file"), file)).orThrow();
    try (RemoteFile open = grid.client().open(file, request -> request.withTrace(trace))) {
      assertThat(open.fetch(List.of(new ByteRange(5, 1000))).next()).isPresent();
      Thread.sleep(200);
      assertThat(open.fetch(List.of(new ByteRange(0, 70_000))).next()).isPresent();
    }
    TestGrid.await(() -> hasEnded(trace));

    ReplayResult replay = grid.client().replay(trace, at("a:"), 1, request -> request);

    assertThat(replay.requests()).isEqualTo(2);
    assertThat(replay.bytes()).isEqualTo(71_000);
    assertThat(replay.elapsed()).isGreaterThanOrEqualTo(Duration.ofMillis(200));
    assertThat(replay.latency(1)).isPositive().isLessThanOrEqualTo(replay.elapsed());
    assertThatThrownBy(() -> grid.client().replay(trace, at("b:"), 1, request -> request))
        .hasMessageContainingAll("to byte 70000", "no such file");
  }

  private static boolean hasEnded(Path trace) {
    try {
      return Traces.summarize(trace).warnings().isEmpty();
    } catch (IOException stillEmpty) {
      return false;
    }
  }

  @Test
  void aFailureIsInTheTrace() throws IOException {
    grid.site("a").stop();

    TransferResult result =
        grid.run(TransferRequest.copy(at("a:file"), at("copy")).withTrace(trace));

    assertThat(Traces.summarize(trace).warnings())
        .containsExactly("the transfer failed: " + result.error().orElseThrow().getMessage());
  }

  @Test
  void aFullDiskUnderTheTraceSparesTheCopy() {
    TransferResult result =
        grid.run(TransferRequest.copy(at("a:file"), at("copy")).withTrace(Path.of("/dev/full")));

    assertThat(result.error().orElseThrow())
        .hasMessageContainingAll("cannot write the trace", "ran to its end");
    assertThat(directory.resolve("copy")).hasSameBinaryContentAs(grid.path("a:file"));
  }
}
