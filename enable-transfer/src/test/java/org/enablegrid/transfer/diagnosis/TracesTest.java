package org.enablegrid.transfer.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.diagnosis.Traces.NetLoggerFormat;
import org.enablegrid.transfer.model.TraceSummary;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.Tuning;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads traces that are written here, so that every figure is known. */
class TracesTest {
  private static final String HEADER =
      "{'format':'egrid-trace','version':1,'started':'2026-03-01T12:00:00Z','subject':'é'}\n";
  private static final String END = "{'t':4,'host':'a','event':'end','bytes':77}\n";

  @TempDir Path directory;

  private Path write(String text) throws IOException {
    return Files.writeString(directory.resolve("trace"), text.replace('\'', '"'));
  }

  /** Four seconds at 1 MB/s from a to b, whose least round trip is 50 ms. */
  private static String stream(int rttMillis, int busy, int window, int buffer, int lost) {
    return stream(rttMillis, busy, window, buffer, lost, true);
  }

  private static String stream(
      int rttMillis, int busy, int window, int buffer, int lost, boolean steady) {
    StringBuilder lines = new StringBuilder();
    for (int t = 0; t <= 4; t++) {
      lines.append(
          ("{'t':%s,'host':'a','event':'tcp','peer':'b','stream':1,'delivered_bytes':%s,"
                  + "'sent_bytes':%<s,'retransmitted_bytes':%s,'rtt_us':%s000,'min_rtt_us':50000,"
                  + "'busy_us':%s,'window_limited_us':%s,'buffer_limited_us':%s}\n")
              .formatted(
                  t,
                  t * 1_000_000 + (steady ? 0 : t % 2 * 300_000),
                  t * lost,
                  rttMillis,
                  t * busy * 10_000,
                  t * window * 10_000,
                  t * buffer * 10_000));
    }
    return lines.toString();
  }

  @ParameterizedTest
  @CsvSource({
    "51, 100, 90, 0, 0, true, RECEIVE_WINDOW, The receive window of b is the limit",
    "51, 100, 0, 90, 0, true, SEND_BUFFER, The send buffer of a is the limit",
    "51, 100, 0, 0, 5000, false, LOSS, Packet loss is the limit",
    "51, 100, 0, 0, 5000, true, LINK, The link is full. The rate stood",
    "90, 100, 40, 0, 5000, false, LINK, The link is full. A queue stood",
    "51, 20, 0, 0, 0, true, , The sending program is the limit",
    "51, 100, 0, 0, 0, false, , No limit showed"
  })
  void withoutAControllerTheCountersDecide(
      int rtt,
      int busy,
      int window,
      int buffer,
      int lost,
      boolean steady,
      Tuning.Limit limit,
      String words)
      throws IOException {
    TraceSummary trace =
        Traces.summarize(write(HEADER + stream(rtt, busy, window, buffer, lost, steady) + END));

    assertThat(trace.limit()).isEqualTo(Optional.ofNullable(limit));
    assertThat(trace.verdict()).startsWith(words).contains("8 Mbit/s");
  }

  @Test
  void theLimitThatTheControllerNamedLongestIsTheVerdict() throws IOException {
    String decisions =
        """
        {'t':3.5,'host':'a','event':'decision','peer':'b','limit':'link','reason':'full'}
        {'t':0.5,'host':'a','event':'decision','peer':'b','limit':'disk','reason':'slow disk'}
        """;

    TraceSummary trace =
        Traces.summarize(write(HEADER + decisions + stream(51, 100, 90, 0, 0) + END));

    assertThat(trace.limit()).contains(Tuning.Limit.DISK);
    assertThat(trace.verdict()).contains("held for 75% of the time: slow disk.");
    assertThat(trace.flows().get(0).bytesPerSecond()).isEqualTo(1e6);
    assertThat(trace.bytes()).isEqualTo(77);
  }

  @Test
  void aWatchedProgramsConnectionsAreOneFlowWhileTheyOverlap() throws IOException {
    StringBuilder lines = new StringBuilder(HEADER);
    for (int start : List.of(1, 2, 7)) {
      String names = "'host':'a','peer':'b','stream':" + start;
      lines.append("{'t':%s,'event':'flow',%s,'program':'scp'}\n".formatted(start, names));
      lines.append("{'t':%s,'event':'tcp',%s}\n".formatted(start, names));
      lines.append("{'t':%s,'event':'tcp',%s,'delivered_bytes':50}\n".formatted(start + 3, names));
    }

    assertThat(Traces.summarize(write(lines.toString())).flows())
        .extracting(flow -> flow.streams() + " " + flow.bytes())
        .containsExactly("2 100", "1 50");
  }

  @Test
  void aBlockThatArrivesTwiceHasEachStepOnce() throws IOException {
    String steps =
        """
        {'t':0.5,'host':'b','event':'received','block':9}
        {'t':1,'host':'a','event':'sent','block':9}
        {'t':1.1,'host':'b','event':'received','block':9}
        {'t':1.2,'host':'b','event':'written','block':9}
        {'t':1.4,'host':'b','event':'written','block':9}
        """;

    assertThat(Traces.summarize(write(HEADER + steps + END)).legs())
        .extracting(leg -> leg.from() + " " + leg.to() + " " + leg.median().toMillis())
        .containsExactly("sent received 100", "received written 300");
  }

  @Test
  void ofSeveralReadingsOfAClockTheMostExactIsShown() throws IOException {
    String clocks =
        """
        {'t':1,'host':'b','event':'clock','offset_us':9000,'error_us':20000}
        {'t':2,'host':'b','event':'clock','offset_us':1000,'error_us':5000}
        {'t':3,'host':'b','event':'clock','offset_us':43000,'error_us':150000}
        """;

    assertThat(Traces.summarize(write(HEADER + clocks + END)).clockOffsets())
        .isEqualTo(Map.of("b", Duration.ofMillis(1)));
  }

  @Test
  void stepsFromSeveralHostsJoinInAnyOrder() throws IOException {
    String steps =
        """
        {'t':1.2,'host':'b','event':'written','block':9}
        {'t':0.999,'host':'b','event':'received','block':9}
        {'t':1,'host':'a','event':'sent','block':9}
        """;

    assertThat(Traces.summarize(write(HEADER + steps + END)).legs())
        .extracting(leg -> leg.from() + " " + leg.to() + " " + leg.median().toMillis())
        .containsExactly("sent received 0", "received written 201");
  }

  @Test
  void aTraceSavedAnotherWayOrByALaterReleaseReadsTheSame() throws IOException {
    String plain = HEADER + stream(90, 100, 0, 0, 0) + END;
    String verdict = Traces.summarize(write(plain)).verdict();
    String later = "{'event':'novel'}\n{'t':1,'host':'a','event':'cpu','novel':{'x':[1]}}\n";

    for (String text :
        List.of(
            "\uFEFF" + plain.replace("\n", "\r\n\r\n"),
            plain.replace(",", ",\n  "),
            plain.replace("'tcp'", "'TCP'").replace("'t'", "'T'").replace("1000000", "1e6"),
            plain + later)) {
      assertThat(Traces.summarize(write(text)).verdict()).isEqualTo(verdict);
    }
    Path wide =
        Files.writeString(
            directory.resolve("wide"), plain.replace('\'', '"'), StandardCharsets.UTF_16);
    assertThat(Traces.summarize(wide).subject()).isEqualTo("é");
  }

  @Test
  void aTraceCutAnywhereInItsLastLineGivesTheRestAndSaysSo() throws IOException {
    String end = "{'t':4.5,'host':'a\\n','event':'end','bytes':77}";
    for (int length = 0; length < end.length(); length++) {
      TraceSummary trace =
          Traces.summarize(write(HEADER + stream(90, 100, 0, 0, 0) + end.substring(0, length)));

      assertThat(trace.bytes()).isEqualTo(4_000_000);
      assertThat(trace.warnings()).singleElement().asString().contains("has no end");
    }
  }

  @Test
  void whatIsWrongIsNamedWithItsLine() throws IOException {
    Map<String, String> problems =
        Map.of(
            "",
            "is not a trace",
            "DATE=2026",
            "is not a trace",
            HEADER.replace(":1,", ":2,"),
            "version 2, and this release reads version 1",
            HEADER + "{'t':1,,}\n" + END,
            "line 2: it is not JSON",
            HEADER + END.replace("77", "'x'"),
            "line 2: 'bytes' is missing, too large or not a number",
            HEADER + END.replace(":4,", ":1e15,"),
            "line 2: 't' is not the seconds",
            HEADER + END + HEADER,
            "line 3: a second trace begins",
            HEADER + END.replace("'a'", "'" + "a".repeat(500_000) + "'") + END,
            "is too long");
    for (Map.Entry<String, String> problem : problems.entrySet()) {
      Path file = write(problem.getKey());
      assertThatThrownBy(() -> Traces.summarize(file))
          .isInstanceOf(TransferException.class)
          .hasMessageContainingAll(file.toString(), problem.getValue());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ULM | DATE=20260301120001.000250 HOST="a b" PROG=egrid LVL=Usage NL.EVNT=EGRID_ASKED BLOCK=9 FILE="x;\\"y\\"?"
          BP | ts=2026-03-01T12:00:01.000250Z event=egrid.asked level=Info host="a b" block=9 file="x;\\"y\\"?"
          DPSS | EGRID_ASKED; a b; 1772366401; 250000; block=9; file=x\\x3b"y"?;
          """)
  void exportsKeepEachValueInItsField(NetLoggerFormat format, String line) throws IOException {
    Path file =
        write(
            HEADER + "{'t':1.00025,'host':'a b','event':'asked','block':9,'file':'x;\\'y\\'\\n'}");
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    Traces.export(file, format, out);

    assertThat(out.toString(UTF_8)).isEqualTo(line + "\n");
  }

  @Test
  void theReportOfAYearIsAsSmallAsThatOfMinutes() throws IOException {
    Path file = write(HEADER + stream(90, 100, 0, 0, 0) + END.replace(":4,", ":3e7,"));

    assertThat(Traces.report(file).length).isBetween(50_000, 200_000);
  }
}
