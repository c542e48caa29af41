package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An override answers for loopback, so nothing is probed. The testbed runs the real tools. */
class WrapCommandTest {
  @TempDir Path directory;
  private Path home;

  @BeforeEach
  void fixTheAdvice() throws IOException {
    home = Files.createDirectory(directory.resolve("home"));
    Files.writeString(home.resolve("config"), "override = 127.0.0.0/8 streams=20 buffer=300000");
  }

  /** H stands for the host, and ~ for a blank inside a word. */
  private Run dryRun(String line, String... options) {
    List<String> words = new ArrayList<>(List.of("wrap", "--dry-run"));
    words.addAll(List.of(options));
    words.add("--");
    for (String word : line.split(" ", -1)) {
      words.add(word.replaceAll("\\bH\\b", "127.0.0.1").replace('~', ' '));
    }
    return Run.of(home, words.toArray(new String[0]));
  }

  private String wrapped(String line) {
    return dryRun(line).succeeds().out().strip().replace("127.0.0.1", "H");
  }

  @Test
  void aDamagedSiteDoesNotStopTheCommand() throws IOException {
    Files.writeString(Files.createDirectory(home.resolve("sites")).resolve("other.site"), "junk");

    Run run = dryRun("iperf3 -c H").succeeds();

    assertThat(run.out()).startsWith("iperf3 -P 20");
    assertThat(run.err()).contains("other.site is damaged");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          globus-url-copy gsiftp://H/a file:///b | globus-url-copy -p 20 -tcp-bs 300000 gsiftp://H/a file:///b
          globus-url-copy -p 2 ftp://H:2811/a b | globus-url-copy -tcp-bs 300000 -p 2 ftp://H:2811/a b
          /opt/xrdcp a root://H//b | env XRD_CPCHUNKSIZE=65536 /opt/xrdcp --streams 15 a root://H//b
          xrdcp -fS4 root://H//a b | env XRD_CPCHUNKSIZE=65536 xrdcp -fS4 root://H//a b
          ncftpget -u me H . a | ncftpget -B 300000 -u me H . a
          ncftpput -RB 9 H . a | ncftpput -RB 9 H . a
          iperf3 -Rc H | iperf3 -P 20 -w 300000 -Rc H
          iperf3 --client=H --window=1M | iperf3 -P 20 --client=H --window=1M
          aria2c -x2 -k 5M http://H/a | aria2c --split=16 --socket-recv-buffer-size=300000 -x2 -k 5M http://H/a
          lftp -c open~-u~me~H;~get~a | lftp -c 'set pget:default-n 20; set mirror:use-pget-n 20; set net:socket-buffer 300000; open -u me H; get a'
          lftp H | lftp -e 'set pget:default-n 20; set mirror:use-pget-n 20; set net:socket-buffer 300000;' H
          """)
  void addsWhatTheUserLeftOpen(String line, String expected) {
    assertThat(wrapped(line)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tar -cf a b",
        "globus-url-copy gsiftp://H/a gsiftp://H/b",
        "globus-url-copy ftp://H/a file:///b",
        "xrdcp a b",
        "iperf3 -s",
        "iperf3 -uc H",
        "lftp -f script",
        "rclone ls --http-url http://H :http:",
        "rclone copy unknown:a b"
      })
  void leavesAloneWhatItCannotTune(String line) {
    assertThat(wrapped(line)).isEqualTo(line);
    assertThat(dryRun(line).err()).contains("is left unchanged: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          globus-url-copy file:///a gsiftp://me:p@ss@H:2811/a~b -cc 4 | send
          xrdcp --proxy proxy:1080 roots://H:1094//a?x=y - | receive
          ncftpget ftp://H/a | receive
          iperf3 -c H | send
          iperf3 -c H%lo --reverse | receive
          lftp -e mirror~-R~a;~quit -u me,secret H | send
          lftp -c pget~"https://H/a" | receive
          aria2c --referer http://elsewhere/ http://H/a | receive
          rclone copy --config rclone.conf a my~store:b --transfers 8 | send
          rclone sync :http,url='https://H:8443':a ./b:c | receive
          """)
  void findsThePeerAndTheDirection(String line, String direction) throws IOException {
    Files.writeString(
        directory.resolve("rclone.conf"),
        "[other]\nhost = elsewhere\n\n[my store]\ntype = webdav\nurl = https://127.0.0.1/dav\n");

    assertThat(dryRun(line, "--json").succeeds().json())
        .containsEntry("/host", "127.0.0.1")
        .containsEntry("/direction", direction)
        .containsEntry("/changed", "true");
  }

  @Test
  void usersAddToolsAndReplaceOurs() throws IOException {
    Files.writeString(
        home.resolve("wrap.conf"),
        "Tool = axel, aria2c\r\n\r\nHOST = URL http\r\nmax_streams = 8\r\n"
            + "streams = -n {Streams} unless -n  # connections\r\n",
        UTF_16);

    assertThat(wrapped("axel http://H/a")).isEqualTo("axel -n 8 http://H/a");
    assertThat(wrapped("axel -n3 http://H/a")).isEqualTo("axel -n3 http://H/a");
    assertThat(wrapped("aria2c http://H/a")).isEqualTo("aria2c -n 8 http://H/a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          host = operand | wrap.conf:1: an entry must start with
          tool = a/hots = operand | wrap.conf:2: unknown key 'hots'; the nearest is 'host'
          tool = axel./host = operand | wrap.conf:1: tool: 'axel.' is not a program's name
          tool = a/host = url | wrap.conf:2: host: write 'url SCHEME...'
          tool = a/max-streams = 4 | wrap.conf:1: this tool has no 'host' line
          tool = a/host = operand/buffer = -b {buffer} | needs 'sets-buffers'
          tool = a/host = operand/streams = -n {stream} | wrap.conf:3: streams: '{stream}' is not one of
          """)
  void aMistakeInTheTableIsNamed(String lines, String message) throws IOException {
    Files.writeString(home.resolve("wrap.conf"), lines.replace('/', '\n'));

    dryRun("a b").fails(ExitCode.USAGE, message);
  }

  @Test
  void wordsAreQuotedForBash() {
    assertThat(Handover.shellLine(List.of("a", "", "it's $(b)", "é\n\udcff'")))
        .isEqualTo("a '' 'it'\\''s $(b)' $'\\303\\251\\012\\377\\047'");
  }

  @Test
  void withoutTheLauncherTheToolIsAChild() {
    assertThat(Run.of(home, "wrap", "-q", "--", "sh", "-c", "exit 42").exitCode()).isEqualTo(42);
    Run.of(home, "wrap", "--", "./absent").fails(Handover.NOT_FOUND, "no program './absent'");
    assertThat(Run.of(home, "wrap", "--json", "--", "true").exitCode()).isEqualTo(ExitCode.USAGE);
  }

  @Test
  void theManualNamesEveryKey() throws IOException {
    assertThat(Files.readString(Path.of("../docs/wrap.md")))
        .contains(WrapTable.KEYS.stream().map(key -> "`" + key + "`").toList());
  }
}
