package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One finished run of the command, in this JVM. */
record Run(int exitCode, String out, String err) {
  static Run of(Path home, String... words) {
    return of(home, new Interruption(), "", words);
  }

  static Run of(Path home, Map<String, String> moreVariables, String... words) {
    Map<String, String> variables = new HashMap<>(environment(home).variables());
    variables.putAll(moreVariables);
    return of(new Environment(variables, home.getParent()), new Interruption(), "", words);
  }

  static Run of(Path home, Interruption interruption, String input, String... words) {
    return of(environment(home), interruption, input, words);
  }

  private static Run of(
      Environment environment, Interruption interruption, String input, String... words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            new PrintStream(err, true, UTF_8),
            false);
    int exitCode = new Egrid(new Context(environment, console, interruption)).run(List.of(words));
    return new Run(exitCode, OsText.decode(out.toByteArray()), err.toString(UTF_8));
  }

  /** Relative paths and temporary files go beside the home. */
  static Environment environment(Path home) {
    String beside = home.getParent().toString();
    return new Environment(
        Map.of("EGRID_HOME", home.toString(), "HOME", "/home/user", "TMPDIR", beside),
        home.getParent());
  }

  Run succeeds() {
    assertThat(exitCode).as(err).isZero();
    return this;
  }

  /** Checks that the run ended with this code and one line that holds these parts. */
  Run fails(int code, String... parts) {
    assertThat(err).startsWith("egrid: ").contains(parts).hasLineCount(1);
    assertThat(exitCode).as(err).isEqualTo(code);
    return this;
  }

  /** The output's scalars by JSON pointer, such as {@code /sites/0/name}. */
  Map<String, String> json() throws IOException {
    assertThat(out).hasLineCount(1);
    Map<String, String> values = new HashMap<>();
    try (JsonParser parser = new JsonFactory().createParser(out)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isScalarValue()) {
          values.put(parser.getParsingContext().pathAsPointer().toString(), parser.getText());
        }
      }
    }
    return values;
  }
}
