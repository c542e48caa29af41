package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CommandLineTest {
  @TempDir Path directory;

  private Run egrid(String line) {
    return Run.of(directory.resolve("home"), line.split(" "));
  }

  @ParameterizedTest
  @EnumSource
  void everyCommandHasHelpThatTheManualAgreesWith(Commands command) throws IOException {
    String help = egrid(command.title() + " --help").succeeds().out();
    String manual = Files.readString(Path.of("../docs/commands.md"));

    assertThat(help).startsWith("Usage: egrid " + command.title());
    assertThat(egrid("help " + command.title()).out()).isEqualTo(help);
    assertThat(egrid("--help").succeeds().out()).contains(command.summary());
    assertThat(egrid(command.title() + " -h --json").json()).containsKey("/help");
    assertThat(manual).contains("egrid " + command.title());
    for (Option option : command.create().syntax().options()) {
      assertThat(help).contains(option.name());
      assertThat(manual).contains(option.name());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      chekcsum a                    | did you mean 'checksum'?
      site                          | one of add, list, remove
      cp a                          | cp takes SRC... DEST but was given 1 argument
      ls a b                        | ls takes LOCATION but was given 2 arguments
      cp --stream 4 a b             | did you mean '--streams'?
      cp a b --streams              | --streams needs its N
      cp --streams 0 a b            | --streams: '0' is not from 1 to 128
      cp --streams 1 --streams 2 a b | --streams is given twice
      cp --limit-rate 0 a b         | --limit-rate: a rate limit must be above 0
      cp --if-exists maybe a b      | not one of replace, skip, fail
      cp --chmod g+w a b            | such as 0664
      cp --chmod 4755 a b           | '4755' is not a file's mode
      cp run:7.dat b                | write ./run:7.dat
      ls gopher://localhost/a       | URLs are not supported
      ls site:../a                  | holds '..'
      site add a localhost          | needs --token-file
      serve --port 65536            | from 0 to 65535
      serve --root missing          | is not a directory
      demo missing                  | is not a directory
      demo .                        | would hold its own copies
      """)
  void aMistakeIsOneSentenceWithItsRemedy(String line, String expected) {
    assertThat(egrid(line).fails(2, expected).out()).isEmpty();
  }

  @Test
  void aFailureIsAlsoInTheJson() throws IOException {
    assertThat(egrid("--json cp a").fails(2, "cp takes").json())
        .containsEntry("/error/code", "usage");
  }

  @Test
  void aWordThatStartsWithAtIsNotAFileOfArguments() throws IOException {
    String word = "@" + Files.writeString(directory.resolve("words"), "x y");

    Arguments arguments =
        Arguments.parse(
            Commands.CP, new CopyCommand().syntax(), List.of("-rq", word, "${user.home}"));

    assertThat(arguments.operands()).containsExactly(word, "${user.home}");
    assertThat(arguments.values()).containsOnlyKeys("--recursive", "--quiet");
  }

  @Test
  void thePlainParserAgreesWithPicocli() {
    List<String> vocabulary =
        List.of(
            "a",
            "b c",
            "",
            "\"q\"",
            "@f",
            "x=y",
            "4",
            "-",
            "--",
            "-r",
            "-R",
            "-rq",
            "--quiet",
            "--quiet=x",
            "--streams",
            "--streams=4",
            "--streams=",
            "--chmod",
            "--chmod=a=b",
            "-5");
    Syntax syntax = new CopyCommand().syntax();
    Random random = new Random(1);
    int compared = 0;
    for (int i = 0; i < 600; i++) {
      List<String> words =
          random.ints(i % 6, 0, vocabulary.size()).mapToObj(vocabulary::get).toList();
      Arguments plain = Arguments.parsePlain(syntax, words);
      if (plain != null) {
        assertThat(plain).as("%s", words).isEqualTo(Picocli.parse(Commands.CP, syntax, words));
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(200);
  }

  @Test
  void everyOptionOfCpReachesTheRequest() {
    String line =
        "-r --no-encrypt --limit-rate 400Mbit --streams=4 --buffer 2MiB --chmod D2775,F664"
            + " --retry-for 10m --if-exists skip a b";
    Arguments arguments =
        Arguments.parse(Commands.CP, new CopyCommand().syntax(), List.of(line.split(" ")));

    TransferRequest request =
        CopyCommand.request(arguments, List.of(Location.parse("a"), Location.parse("b")));

    assertThat(request.recursive()).isTrue();
    assertThat(request.encrypted()).isFalse();
    assertThat(request.limitBytesPerSecond()).hasValue(50_000_000);
    assertThat(request.streams()).hasValue(4);
    assertThat(request.bufferBytes()).hasValue(2 << 20);
    assertThat(request.directoryMode()).hasValue(02775);
    assertThat(request.fileMode()).hasValue(0664);
    assertThat(request.retryFor()).hasValue(Duration.ofMinutes(10));
    assertThat(request.ifExists()).isEqualTo(IfExists.SKIP);
  }

  @Test
  void stateFollowsXdgUnlessEgridHomeIsSet() {
    Map<String, String> variables =
        new HashMap<>(Map.of("HOME", "/h", "XDG_CACHE_HOME", "/c", "XDG_CONFIG_HOME", "relative"));
    Environment environment = new Environment(variables, Path.of(""));

    assertThat(environment.stateDirectory()).hasToString("/h/.local/state/egrid");
    assertThat(environment.configFile()).hasToString("/h/.config/egrid/config");
    assertThat(environment.cacheFile()).hasToString("/c/egrid/paths.json");
    variables.put("EGRID_HOME", "/e");
    assertThat(environment.cacheFile()).hasToString("/e/paths.json");
  }

  @Test
  void anyBytesSurviveAsTextAndAsAPath() {
    Random random = new Random(2);
    for (int i = 0; i < 500; i++) {
      byte[] name = new byte[3 + random.nextInt(12)];
      for (int j = 0; j < name.length; j++) {
        int b = 1 + random.nextInt(255);
        name[j] = (byte) (b == '/' ? '\\' : b);
      }
      String text = OsText.decode(name);

      assertThat(OsText.encode(text)).isEqualTo(name);
      assertThat(OsText.of(Location.of(OsText.toPath("../é/" + text)))).isEqualTo("../é/" + text);
    }
  }
}
